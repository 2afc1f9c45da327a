"""Depths, clocks, tags and transparency: a file is read as a viewer shows it, or says why not."""

import json
import os
import random
import re
import select
import struct
import subprocess
import unittest
import zlib

from clips import Trained, ffmpeg, film, join

H264 = "-c:v libx264 -preset veryfast -crf 12 -g 25 -pix_fmt yuv420p".split()
HEVC = ("-c:v libx265 -preset ultrafast -crf 12 -pix_fmt yuv420p -x265-params "
        "keyint=25:min-keyint=25:repeat-headers=1:log-level=none:pools=none").split()
ACTIONS = ["wave", "jump", "walk"]
WIDTH, HEIGHT = 64, 48
TS_PACKET = 188
VIDEO_FRAME_STARTS = b"\x41\0"  # in such a packet's header


def frames_of(y4m):
    return y4m.read_bytes().split(b"FRAME\n")[1:]


def directory(tags):
    """A little-endian TIFF header with these 16-bit tags. What follows it starts at byte 200."""
    entries = b"".join(struct.pack("<HHIHxx", tag, 3, 1, tags[tag]) for tag in sorted(tags))
    return (b"II*\0" + struct.pack("<IH", 8, len(tags)) + entries).ljust(200, b"\0")


def tiff(width, height, strip, orientation=1, compression=1):
    return directory({256: width, 257: height, 258: 8, 259: compression, 262: 1, 273: 200,
                      274: orientation, 278: height, 279: len(strip)}) + strip


def png(width, height, pixels, orientation):
    rows = b"".join(b"\0" + pixels[y * width:(y + 1) * width] for y in range(height))
    chunks = [b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0),
              b"eXIf" + directory({274: orientation}), b"IDAT" + zlib.compress(rows), b"IEND"]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in chunks)


def stored(frame, orientation):
    """Width, height and pixels that show as the frame. Exif names where row 0 and column 0 lie."""
    row_0, column_0 = ["tl", "tr", "br", "bl", "lt", "rt", "rb", "lb"][orientation - 1]
    rows = [frame[y * WIDTH:(y + 1) * WIDTH] for y in range(HEIGHT)]
    rows = list(zip(*rows)) if row_0 in "lr" else rows
    rows = [bytes(row[::-1 if column_0 in "rb" else 1]) for row in rows]
    return len(rows[0]), len(rows), b"".join(rows[::-1 if row_0 in "rb" else 1])


def without_timing(h264):
    """Ends the parameters of a baseline stream before their usability information."""
    def shorten(found):
        bits, at = "".join(f"{byte:08b}" for byte in found[2]), 0
        for fixed_bits in [0, 0, 0, 1, 0, 3]:  # after each of six Exp-Golomb numbers
            at += 2 * (bits.index("1", at) - at) + 1 + fixed_bits
        bits = bits[:at] + "01" + "0" * (-(at + 2) % 8)
        return found[1] + int(bits, 2).to_bytes(len(bits) // 8, "big")
    return re.sub(b"(\0\0\1\x67...)(.*?)(?=\0\0\0\1)", shorten, h264, flags=re.S)


class Footage(Trained):
    def setUp(self):
        super().setUp()
        self.wave = film(self.folder / "wave.y4m", "wave", 5)

    def make(self, name, *arguments, source=None):
        ffmpeg("-i", source or self.wave, *arguments, "-y", self.folder / name)
        return self.folder / name

    def story(self, rate=25):
        """Two seconds of each action."""
        return join(self.folder / "story.y4m", [
            film(self.folder / f"part-{action}.y4m", action, 5, (96, 72), rate, 2 * rate)
            for action in ACTIONS])

    def pictures(self, name, extension, contents):
        (self.folder / name).mkdir()
        for number, content in enumerate(contents):
            (self.folder / name / f"{number}.{extension}").write_bytes(content)
        return name

    def assert_like(self, original, copies, *flags, delta=0.0):
        result = self.run_program("predict", "model", original, *copies, *flags)
        self.assertEqual(result.stderr, "")
        first, *others = [line.split("\t") for line in result.stdout.splitlines()]
        for path, label, score in others:
            self.assertEqual(label, first[1], path)
            self.assertAlmostEqual(float(score), float(first[2]), delta=delta, msg=path)

    def assert_story(self, *arguments, seconds=2):
        result = self.run_program("scan", "model", "--threshold", "0", *arguments)
        rows = [line.split("\t") for line in result.stdout.splitlines()]
        self.assertEqual([row[2] for row in rows], ACTIONS)
        for index, row in enumerate(rows):
            self.assertAlmostEqual(float(row[1]), (index + 1) * seconds, delta=seconds / 4)
        return result.stderr

    def parts(self, path, starts, length=2):
        (self.folder / "parts.csv").write_text("path,label,start,end\n" + "".join(
            f"{path.name},any,{start},{start + length}\n" for start in starts))
        result = self.run_program("predict", "model", "parts.csv")
        return [line.split("\t")[1:] for line in result.stdout.splitlines()], result.stderr


class Pixels(Footage):
    def test_every_depth_and_layout_is_like_bytes(self):
        copies = [self.make(f"{bits}.mkv", "-vf", f"format=gray16le,lut=c0=val/{2 ** (16 - bits)}",
                            "-c:v", "ffv1") for bits in (10, 12)]
        copies += [self.make(f"{layout}.nut", "-c:v", "rawvideo", "-pix_fmt", layout)
                   for layout in ["gray10le", "gray16be", "yuv420p10le", "yuv444p16le", "nv12",
                                  "uyvy422", "rgb48le", "gbrp", "rgba"]]
        copies.append(self.make("wide.mkv", "-vf", "scale=128:48,setsar=1/2", "-c:v", "ffv1"))
        self.assert_like(self.wave, copies, delta=0.08)

    def test_a_figure_in_the_alpha_plane_is_seen(self):
        for colour in ["black", "white", "gray"]:
            merge = ["-lavfi", f"color={colour}:{WIDTH}x{HEIGHT}:d=1.44[c];[c][0]alphamerge"]
            self.assert_like(self.wave, [self.make("alpha.mov", *merge, "-c:v", "png"),
                                         self.make("alpha.webm", *merge, "-lossless", "1")],
                             delta=0.2)
        unused = self.make("unused.mov", "-vf", "format=rgba,lut=a=0", "-c:v", "png")
        self.assert_like(self.wave, [unused], delta=0.02)

    def test_masks_of_few_bits_and_with_transparent_parts(self):
        pair = self.make("pair.y4m", "-i", film(self.folder / "jump.y4m", "jump", 5),
                         "-filter_complex", "hstack")
        for bits in (1, 10, 12):
            (self.folder / f"{bits}.pgm").write_bytes(
                b"P5 2 1 65535\n" + struct.pack(">HH", 0, 2 ** bits - 1))
        (self.folder / "erased.pam").write_bytes(
            b"P7\nWIDTH 2\nHEIGHT 1\nDEPTH 4\nMAXVAL 255\nTUPLTYPE RGB_ALPHA\nENDHDR\n"
            + bytes([255, 255, 255, 0, 255, 255, 255, 255]))
        self.make("erased.png", source=self.folder / "erased.pam")
        answers = {tuple(self.table("predict", "model", pair, "--mask", mask)[0][1:])
                   for mask in ["1.pgm", "10.pgm", "12.pgm", "erased.png"]}
        self.assertEqual([label for label, _ in answers], ["jump"])

    def test_orientation_tags_of_pictures_are_heeded(self):
        # The recognizer takes mirror images to be alike, but a mask on one side does not.
        (self.folder / "side.pgm").write_bytes(b"P5 3 1 255\n\xff\xff\0")
        folders = [self.pictures(f"{kind.__name__}{orientation}", kind.__name__, [
            kind(*stored(frame, orientation), orientation) for frame in frames_of(self.wave)])
            for kind in (png, tiff) for orientation in range(1, 9)]
        self.assert_like(self.wave, folders, "--mask", "side.pgm")

    @unittest.skipIf([*map(int, os.environ["AVCODEC_VERSION"].split("."))] < [61, 19],
                     "FFmpeg tells of it from 7.1")
    def test_a_containers_cropping_is_heeded(self):
        path = self.make("cropped.mov", "-vf", "pad=iw+32:ih+16:16:8", "-c:v", "png")
        content = bytearray(path.read_bytes())
        aperture = struct.pack(">I4s8I", 40, b"clap", WIDTH, 1, HEIGHT, 1, 0, 1, 0, 1)
        entry = content.rindex(b"stsd") + 12
        end = entry + struct.unpack_from(">I", content, entry)[0]
        for start in [entry] + [content.rindex(box) - 4 for box in
                                [b"moov", b"trak", b"mdia", b"minf", b"stbl", b"stsd"]]:
            struct.pack_into(">I", content, start, struct.unpack_from(">I", content, start)[0] + 40)
        path.write_bytes(content[:end] + aperture + content[end:])
        self.assert_like(self.wave, [path])


class Formats(Footage):
    def test_pgm_with_its_header_on_one_line(self):
        pictures = [b"P5 %d %d 255\n" % (WIDTH, HEIGHT) + frame for frame in frames_of(self.wave)]
        self.assert_like(self.wave, [self.pictures("pgm", "pgm", pictures)])
        (self.folder / "stream").write_bytes(b"".join(pictures))
        self.assert_like(self.wave, ["stream"], "--source-rate", "25")

    def test_multipart_jpeg_is_sound_until_it_is_cut(self):
        path = self.make("camera.mjpg", "-q:v", "1", "-f", "mpjpeg", source=self.story())
        self.assertEqual(self.assert_story(path, "--source-rate", "25"), "")
        os.truncate(path, path.stat().st_size - 500)
        self.assertIn("is damaged from 5.96",
                      self.run_program("scan", "model", path, status=1).stderr)

    def test_what_ffmpeg_cannot_decode_is_named(self):
        jpeg = self.make("one.jpg", "-frames:v", "1").read_bytes()
        self.pictures("tiffs", "tif", [tiff(WIDTH, HEIGHT, jpeg, compression=7)] * 3)
        self.assert_refused(["predict", "model", "tiffs"], "0.tif", "JPEG inside TIFF")

        path = self.make("other.avi", "-c:v", "rawvideo", "-vtag", "Y800")
        path.write_bytes(path.read_bytes().replace(b"Y800", b"FFV1"))
        self.assert_refused(["predict", "model", path], "cannot be decoded", "FFmpeg video codec")

        result = subprocess.run(
            [os.environ["NLDS_VIDEO"], "predict", "model", self.make("a.webp", "-lossless", "1")],
            cwd=self.folder, capture_output=True, text=True)
        self.assertRegex(result.stdout + result.stderr, "\twave\t|WebP, which may be animated")


class Clocks(Footage):
    def test_a_bare_stream_without_a_rate_gets_a_note_or_the_source_rate(self):
        source = self.story(rate=10)
        stated = self.make("stated.h264", *H264, "-vf", "scale=96:80", "-profile:v", "baseline",
                           source=source)
        self.assertEqual(self.assert_story(stated), "")
        piped = subprocess.run([os.environ["NLDS_VIDEO"], "scan", "model", "-"], cwd=self.folder,
                               input=stated.read_bytes(), capture_output=True, check=True)
        self.assertEqual((piped.stdout.decode(), piped.stderr),
                         (self.run_program("scan", "model", stated).stdout, b""))
        bare = self.folder / "bare.h264"
        bare.write_bytes(without_timing(stated.read_bytes()))
        for path in [bare, self.make("bare.mjpeg", "-q:v", "1", source=source)]:
            self.assertIn("states no frame rate, so 25 frames a second are assumed",
                          self.run_program("scan", "model", path).stderr)
            self.assertEqual(self.assert_story(path, "--source-rate", "10"), "")

    def test_slow_motion_is_read_at_its_true_rate_on_the_players_clock(self):
        slow = ["-vf", "setpts=4*PTS", "-r", "25", *H264]
        tag = ["-movflags", "use_metadata_tags", "-metadata", "com.android.capture.fps=100.0"]
        source = self.story(rate=100)
        self.assert_story(self.make("tagged.mp4", *slow, *tag, source=source), seconds=8)
        self.assert_story(self.make("plain.mp4", *slow, source=source), "--source-rate", "100",
                          seconds=8)
        tag[-1] = "com.android.capture.fps=30.0"  # as asked for, though the light was too poor
        self.assert_like(self.make("dim.mp4", "-r", "15", *H264),
                         [self.make("dim-tagged.mp4", "-r", "15", *H264, *tag)])

    def test_a_slow_source_gets_a_note_with_both_rates(self):
        for rate in (2, 5):
            path = film(self.data / "walk/slow.y4m", "walk", 5, rate=rate, frames=3 * rate)
            for command in ["predict", "--reject"], ["scan"]:
                self.assertRegex(self.run_program(*command, "model", path).stderr,
                                 f"slow.y4m: .* {rate} frames a second.* 25\n")
        train = ["train", "data", "-o", "other", "--words", "10", "--cache", "cache"]
        for _ in range(2):
            self.assertIn("slow.y4m: the video has 5 frames", self.run_program(*train).stderr)
        film(path, "wave", 5, rate=2, frames=6, still=True)
        self.assert_refused(["predict", "model", path], "shows no motion", "2 frames a second")

    def test_noise_that_hides_all_gets_a_note(self):
        draw = random.Random(0)
        frames = [b"FRAME\n" + bytes(draw.randrange(20, 40) for _ in range(WIDTH * HEIGHT))
                  for _ in range(30)]
        header = f"YUV4MPEG2 W{WIDTH} H{HEIGHT} F25:1 Ip A1:1 Cmono\n".encode()
        (self.folder / "dark.y4m").write_bytes(header + b"".join(frames))
        note = "the video is so dark or noisy that its noise hides what it shows"
        self.assertEqual(self.run_program("scan", "model", "dark.y4m").stderr,
                         f"nlds-video: dark.y4m: {note}\n")
        self.assert_refused(["predict", "model", "dark.y4m"], note)

    def test_a_slow_camera_gets_its_note_while_it_films(self):
        content = film(self.folder / "slow.y4m", "walk", 5, rate=5, frames=30).read_bytes()
        with subprocess.Popen([os.environ["NLDS_VIDEO"], "scan", "model", "-"], cwd=self.folder,
                              bufsize=0, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL,
                              stderr=subprocess.PIPE) as scan:
            scan.stdin.write(content)
            self.assertTrue(select.select([scan.stderr], [], [], 100)[0])
            self.assertEqual(scan.communicate()[1].count(b"5 frames a second"), 1)

    def test_parts_of_bare_streams(self):
        source = self.story()
        for name, codec in [("a.h264", H264), ("a.hevc", HEVC), ("a.mjpeg", ["-q:v", "1"])]:
            answers, _ = self.parts(self.make(name, *codec, source=source), [0, 2, 4])
            self.assertEqual([label for label, _ in answers], ACTIONS, name)
        (self.folder / "frames.csv").write_text("path,label,start,end\na.h264,any,0,50\n")
        self.assert_refused(["predict", "model", "frames.csv"], "which lasts 6.00 s")

    def test_parts_of_mpeg_streams_are_those_that_reading_on_gives(self):
        """Both times the story is the same bytes, and the clock is set back between them."""
        source = self.story()
        for name, codec in [("a.ts", H264), ("b.ts", HEVC), ("c.mpg", ["-q:v", "1", "-bf", "2"])]:
            path = self.make(name, *codec, source=source)
            whole = self.make("whole.nut", "-c:v", "rawvideo", source=path)
            expected, _ = self.parts(whole, [0, 2, 4])
            path.write_bytes(2 * path.read_bytes())
            self.assertEqual(self.parts(path, [0, 2, 4, 8, 10]),
                             (expected + expected[1:], ""), name)


class Damage(Footage):
    def test_hevc_that_is_joined_midway_starts_at_a_keyframe(self):
        path = self.make("joined.ts", *HEVC, source=self.story())
        packets = json.loads(subprocess.check_output(
            ["ffprobe", "-v", "error", "-show_entries", "packet=pos", "-of", "json", path]))
        content = path.read_bytes()
        path.write_bytes(content[:3 * TS_PACKET] + content[int(packets["packets"][6]["pos"]):])
        rows = self.table("scan", "model", path)
        self.assertEqual([row[2] for row in rows], ACTIONS)
        self.assertGreater(float(rows[0][0]), 0.6)

    def test_a_packet_that_is_marked_corrupt_is_named(self):
        path = self.make("marked.ts", *H264, source=self.story())
        content = bytearray(path.read_bytes())
        starts = [at for at in range(0, len(content), TS_PACKET)
                  if content[at + 1:at + 3] == VIDEO_FRAME_STARTS]
        content[starts[60] + 1] |= 0x80  # the transport error indicator
        path.write_bytes(content)
        named = re.search(r"is damaged from ([\d.]+)",
                          self.run_program("scan", "model", path, status=1).stderr)
        self.assertAlmostEqual(float(named[1]), 60 / 25, delta=0.25)

    @unittest.skipUnless(hasattr(os, "sched_setaffinity"), "cores cannot be chosen here")
    def test_what_a_decoder_leaves_unpainted_is_the_same_on_one_core_as_on_all(self):
        path = self.make("torn.mov", "-c:v", "prores", source=self.story())
        content = bytearray(path.read_bytes())
        for frame in list(re.finditer(b"icpf", content))[20::25]:
            content[frame.end() + 200:frame.end() + 600] = bytes(400)
        path.write_bytes(content)

        def predict(cores):
            return subprocess.check_output(
                [os.environ["NLDS_VIDEO"], "predict", "--json", "model", path], cwd=self.folder,
                stderr=subprocess.STDOUT, preexec_fn=lambda: os.sched_setaffinity(0, cores))

        cores = sorted(os.sched_getaffinity(0))
        self.assertEqual(predict(cores[:1]), predict(cores))

    def test_a_cut_ogg_file_is_named(self):
        path = self.make("a.ogv", "-q:v", "9", "-pix_fmt", "yuv420p", source=self.story())
        self.assertEqual(self.assert_story(path), "")
        content = path.read_bytes()
        for size in [len(content) - 10, content.rindex(b"OggS"), len(content) // 2]:
            path.write_bytes(content[:size])
            self.assertIn("is damaged from",
                          self.run_program("scan", "model", path, status=1).stderr)


unittest.main()
