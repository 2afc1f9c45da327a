"""The recognizer's features and prediction, beside the optical flow that feeds them."""
import numpy as np
from harness import Bench, Contest, row


def contest(bench: Bench, pan: int) -> Contest:
    import cv2

    def farneback(frames):
        return [np.zeros((*frames[0].shape, 2), np.float32)] + [
            cv2.calcOpticalFlowFarneback(before, after, None, 0.5, 3, 9, 3, 5, 1.1, 0)
            for before, after in zip(frames, frames[1:])]

    lib, stages = bench.lib, bench.stages()
    recognizer = lib.recognizer_create()

    def features(context, frames, flow):
        clip = lib.clip_create(recognizer)
        stages.stage_add_frames(clip, context, *frames.shape, frames, flow)
        lib.clip_finish(clip, context)
        return clip

    # Every ninth clip is timed, against a model of the others. Labels do not change the time.
    clips = bench.clips(90)
    for index, (frames, flow) in enumerate(clips):
        if index % 9 != 4:
            lib.recognizer_add_clip(recognizer, features(None, frames, flow), str(index % 10))
    lib.recognizer_train(recognizer, None)
    videos = [np.array([np.roll(frame, pan * time, axis=1) for time, frame in enumerate(frames)])
              for frames, _ in clips[4::9]]
    flows = [np.array(farneback(frames)) for frames in videos]

    def ours(context):
        for frames, flow in zip(videos, flows):
            lib.recognizer_predict(recognizer, context, features(context, frames, flow))

    return Contest(ours, {"Farneback flow": lambda: [farneback(video) for video in videos]},
                   same_job=False, per=(sum(map(len, videos)), "frame"))


@row("recognizer", "recognizer's features and prediction", floor=10, environment="system")
def recognizer(bench: Bench) -> Contest:
    return contest(bench, pan=0)


@row("recognizer-pan", "the same, under a panning camera", floor=10, environment="system")
def recognizer_under_pan(bench: Bench) -> Contest:
    return contest(bench, pan=1)
