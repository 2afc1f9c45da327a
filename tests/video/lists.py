"""Lists of clips as people, spreadsheets and annotation tools write them."""

import json
import os
import unittest

from clips import ACTIONS, PERFORMERS, Trained, film, join

MEAN = ["--method", "mean"]
ROWS = [(f"{action}/{who}_{action}.y4m", action, who) for action in ACTIONS for who in PERFORMERS]
BORIS_7 = ("Observation id,Observation date,Description,Media file,Total length,FPS,Subject,"
           "Behavior,Behavioral category,Modifiers,Behavior type,Start (s),Stop (s),Duration (s)\n")
BORIS_8 = ("Observation id\tSource\tTime offset (s)\tMedia duration (s)\tSubject\tBehavior\t"
           "Behavior type\tStart (s)\tStop (s)\tDuration (s)\tMedia file name\n")
ELAN_MEDIA = '"#file:///C:/my%20work/long.y4m -- offset: 0, duration: 00:00:06.000 / 6.0 / 6000"\n'


class Lists(Trained):
    def setUp(self):
        super().setUp()
        join(self.data / "long.y4m",
             [film(self.folder / "part" / action, action, 5, frames=50) for action in ACTIONS])

    def evaluate(self, content):
        (self.data / "list.csv").write_bytes(content.encode())
        return self.run_program("evaluate", "data/list.csv", *MEAN).stdout

    def clips(self, content, name="list.csv"):
        """The name and the label of each clip that the list gives."""
        (self.data / name).write_bytes(content.encode())
        result = self.run_program("evaluate", f"data/{name}", "--model", "model", "--json")
        self.notes = result.stderr
        return [(clip["name"], clip["truth"]) for clip in json.loads(result.stdout)["clips"]]

    def test_a_list_gives_the_result_of_its_folder(self):
        clean = self.run_program("evaluate", "data", *MEAN, "--group", "^.").stdout
        for header, row in [("path,label,group\n", "{},{},{}\n"), ("", "{},{},{}\r"),
                            ('\ufeff"Group";Label ;"Path";notes\r\n', '{2};" {1}";{0};"a\n;"\r\n'),
                            ("\npath\tlabel\tgroup\tend\n", "{}\t{}\u00a0\t{}\t\n\t\t\n"),
                            ("My study,,\nFile,Behavior,group\n", "{},{},{}\n")]:
            self.assertEqual(self.evaluate(header + "".join(row.format(*each) for each in ROWS)),
                             clean.replace("from data", "from data/list.csv"))

    def test_every_way_to_write_an_interval_gives_the_same_clip(self):
        for content in [
            "long.y4m,walk,2.5,4\n",
            "file,behavior,onset,offset\nlong.y4m,walk,2.5,4\n",
            "path,label,Start Time (s),stop\nlong.y4m,walk,00:00:02.50,0:04\n",
            "path;label;start;end\nlong.y4m;walk;2,500;4\n",
            "video,class,start_ms,duration\nlong.y4m,walk,2500,1.5\n",
            BORIS_7 + "a,,,D:\\work\\long.y4m,6,25,mouse,walk,,,STATE,2.500,4.000,1.500\n"
                      "a,,,D:\\work\\long.y4m,6,25,mouse,sniff,,,POINT,1.000,1.000,NA\n",
            BORIS_8 + "a\tplayer #1:/x/first.mp4;/x/long.y4m|player #2:side.mp4\t1\t10.000;6.000|16"
                      "\tmouse\twalk\tSTATE\t13.500\t15.000\t1.500\t/x/long.y4m\n",
            ELAN_MEDIA + "\nact\t\t00:00:02.500\t2.5\t00:00:04.000\t4.0\t00:00:01.500\t1.5\twalk",
            ELAN_MEDIA + "walk\t2500\t4000\t\n",
            ELAN_MEDIA + '"Begin Time - ss.msec","End Time - ss.msec","arm","leg"\n2.5,4.0,,"walk"',
            "Begin Time - msec\tEnd Time - msec\tbehavior\tFile\n2500\t4000\twalk\tlong.eaf\n",
            "actions\t01\t2.5\t4.0\t1.5\twalk\tlong.eaf\t/home/work/long.eaf\n",
        ]:
            with self.subTest(content):
                self.assertEqual(self.clips(content), [("long.y4m from 2.5 s to 4 s", "walk")])
        self.assertEqual(self.clips("actions\t\t2.5\t4.0\twalk\n", "long.txt"),
                         [("long.y4m from 2.5 s to 4 s", "walk")])

    def test_lists_of_paths_and_of_paths_with_a_space_and_a_label(self):
        (self.data / "walk/a_walk.y4m").rename(self.data / "walk/a walk.y4m")
        self.assertEqual(self.clips("walk/a walk.y4m\r\nwave\\b_wave.y4m\r\n"),
                         [("walk/a walk.y4m", "walk"), ("wave/b_wave.y4m", "wave")])
        self.assertEqual(self.clips("walk/a walk.y4m 1\nwave/b_wave.y4m two hands\n"),
                         [("walk/a walk.y4m", "1"), ("wave/b_wave.y4m", "two hands")])

    def test_numbered_training_clips_meet_test_clips_without_labels(self):
        (self.data / "train.txt").write_text("".join(
            f"{path} {ACTIONS.index(action)}\n" for path, action, who in ROWS if who != "c"))
        (self.data / "test.txt").write_text("".join(f"{row[0]}\n" for row in ROWS[2::3]))
        self.assertIn("accuracy: 3/3", self.run_program(
            "evaluate", "data/train.txt", "--test", "data/test.txt", *MEAN).stdout)

    def test_predict_takes_a_list(self):
        (self.data / "list.csv").write_text("path,start,end\nlong.y4m,2,4\nwave/a_wave.y4m\n")
        self.assertEqual([row[:2] for row in self.table("predict", "model", "data/list.csv")],
                         [["data/long.y4m from 2 s to 4 s", "walk"],
                          ["data/wave/a_wave.y4m", "wave"]])

    def test_two_labels_for_nearly_the_same_seconds_are_named(self):
        self.clips("long.y4m,jump,0,2\nlong.y4m,walk,2,4\nlong.y4m,wave,2.1,4.1\n")
        self.assertEqual(self.notes, "nlds-video: data/list.csv: lines 2 and 3 call nearly the "
                                     "same seconds walk and wave\n")

    def test_refusals_name_the_cause(self):
        times = "path,label,start,end\n"
        for content, phrase in [
            ("Datei,Klasse\n", "must name the columns path and label"),
            ("path,Klasse\nlong.y4m,b\n", "must name the columns path and label"),
            ("absent.avi 1\n", 'a clip that exists, from the list\'s own folder; it is "absent'),
            ("path,label\n".encode("utf-16"), "save a list as CSV UTF-8"),
            ("path,label\n", "lists no clips"),
            ("path,label,label\n", "two columns called label"),
            ("path,label\n\na,\n", "line 3: it has no label"),
            ("path,label\r\na,b,c\r\n", "line 2: it has 3 fields for 2 columns"),
            ('path,label\na,"b\nc,d\n', "line 2: a quotation mark"),
            ("path,label,start,until\na,b,1,2\n", "starts, but none called end"),
            ("path,label,start_frame,end_frame\na,b,1,2\n", "start_frame counts frames"),
            ("long.y4m,walk,1.5,2,7\n", "line 1: 1.5 may be a group or a time"),
            ("long.y4m 150 3\n", "line 1: it has more than a path and a label"),
            (times + "a,b,0:75,99\n", "line 2: start must be a time"),
            (times + 'a,b,1,"1,234"\n', "line 2: the comma in 1,234 may mark thousands"),
            (times + "a,b,2,1\n", "line 2: its end is not after its start"),
            (times + "long.y4m,b,0,50\n", "to 50 s: lies past the end of the video, which lasts 6"),
            (times + "long.y4m,b,50,\n", "from 50 s: lies past the end of the video"),
            ("path,label,group\na,b,c\nd,e\n", "line 3: either every clip has a group"),
            ("path,label\nlong.y4m,b\nwalk/../long.y4m,c\n", "repeats the clip of line 2"),
            ("path,label\na,b" + ",x" * 1000, "line 2: it has more than 1000 fields"),
            ("path,label\nabsent.mp4,b\n", "absent.mp4: cannot be read"),
            ("Media file name,Behavior,Behavior type,Time\n", "export aggregated events"),
            ("actions\t\t2.5\t4.0\twalk\n", "one video called list beside it"),
            (ELAN_MEDIA.replace(": 0,", ": 80,") + "a\t1.0\t2.0\tb\n", "its video has an offset"),
        ]:
            (self.data / "list.csv").write_bytes(
                content if isinstance(content, bytes) else content.encode())
            self.assert_refused(["evaluate", "data/list.csv"], phrase)
        os.truncate(self.data / "list.csv", 2 ** 28 + 1)
        self.assert_refused(["evaluate", "data/list.csv"], "at most 256 MiB")


unittest.main()
