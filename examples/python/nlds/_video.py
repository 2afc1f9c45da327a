"""A caller's video as the frames and flow that the library takes."""
import importlib
import os
from typing import Any, Callable, Iterable, Iterator, Optional, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import context, filled, flow_field, image, lib
from ._estimator import ClipMaker, Estimator
from ._library import Handle

FlowFunction = Callable[[NDArray[Any], NDArray[Any]], ArrayLike]
Step = tuple[NDArray[Any], Optional[NDArray[np.float32]]]

# What a model records, by whether the caller gave the flow. nlds-video reads "files" likewise.
FLOW_DESCRIPTIONS = {False: "python-dis", True: "files"}

# On a smaller frame DIS replaces its settings with its own, or reads out of bounds.
LEAST_DIS_SIDE = 48


def has_flow(video: Any) -> bool:
    return isinstance(video, tuple) and len(video) == 2


def import_opencv() -> Any:
    try:
        return importlib.import_module("cv2")
    except ImportError as cause:
        raise ImportError("computing flow needs OpenCV (cv2). Install it, give VideoClassifier a "
                          "flow function, or give each video as (frames, flow).") from cause


def dis_flow() -> FlowFunction:
    cv2 = import_opencv()
    dis = cv2.DISOpticalFlow_create(cv2.DISOPTICAL_FLOW_PRESET_FAST)

    def between(earlier: NDArray[Any], later: NDArray[Any]) -> Any:
        height, width = later.shape
        dis.setFinestScale(int(height >= 2 * LEAST_DIS_SIDE))
        margins = [(0, max(LEAST_DIS_SIDE - side, 0)) for side in later.shape]
        pair = [np.pad(grey, margins, "edge") for grey in (earlier, later)]
        return dis.calc(*pair, None)[:height, :width]
    return between


def evenly_lit(frames: Iterable[NDArray[Any]]) -> Iterator[NDArray[Any]]:
    """The frames as bytes, without the flicker and rolling bands that would spoil their flow."""
    deflicker = None
    for frame in frames:
        deflicker = deflicker or lib.deflicker_create(*frame.shape[::-1])
        gains = filled(lib.deflicker_add_frame, (len(frame), 1), deflicker, frame)
        gains *= 1 if frame.dtype == np.uint8 else 255
        yield np.rint(frame * gains.astype(np.float32)).clip(0, 255).astype(np.uint8)


def frames_with_flow(recognizer: Handle, video: Any,
                     function: Optional[FlowFunction]) -> Iterator[Step]:
    if isinstance(video, (str, os.PathLike)):
        raise TypeError("it is a path, not frames: decode the file, or use nlds-video")
    if isinstance(video, np.ndarray) and video.ndim == 3 and video.shape[2] == 3:
        raise ValueError("it looks like one colour frame: pass a list of videos, even of one")
    if has_flow(video):
        frames, flows = video
        if len(flows) not in (len(frames) - 1, len(frames)):
            raise ValueError(f"it has {len(frames)} frames and {len(flows)} fields of flow")
        # With as many fields as frames, each leads to its frame and the first is not read.
        offset = len(flows) - len(frames)
        for t, frame in enumerate(frames):
            yield image("a frame", frame), flow_field("flow", flows[t + offset]) if t > 0 else None
        return
    trained_on = os.fsdecode(lib.recognizer_get_flow_description(recognizer))
    if function is None and trained_on != FLOW_DESCRIPTIONS[False]:
        raise ValueError(f"it comes without flow, and the model knows another flow than this "
                         f"package's ({trained_on or 'farneback'}). Set the classifier's flow "
                         "function, or give each video as (frames, flow).")
    between = function or dis_flow()
    earlier: Optional[NDArray[Any]] = None
    # Copies, since a decoder may write the next frame into the same array.
    greys = (image("a frame", frame).copy() for frame in video)
    for later in greys if function else evenly_lit(greys):
        if earlier is not None and earlier.shape != later.shape:
            raise ValueError(f"its frames change size, from {earlier.shape} to {later.shape}")
        yield later, None if earlier is None else flow_field("flow", between(earlier, later))
        earlier = later


class VideoInput(Estimator):
    """For estimators with the parameter `flow`."""

    noun = "video"
    flow: Optional[FlowFunction]

    def _items(self, X: Any, fitting: bool = False) -> list[Any]:
        return list(X)

    def _suit_input(self, recognizer: Handle, items: Sequence[Any]) -> None:
        is_given = self.flow is not None or any(map(has_flow, items))
        lib.recognizer_set_flow_description(recognizer, FLOW_DESCRIPTIONS[is_given])
        mirror = getattr(self, "mirror", None)
        if mirror is not None:
            lib.recognizer_set_remedy(recognizer, lib.REMEDY_MIRROR, mirror)

    def _read_clip(self, item: Any, create: Optional[ClipMaker] = None) -> Handle:
        clip: Handle = (create or lib.clip_create)(self.recognizer_)
        for frame, flow in frames_with_flow(self.recognizer_, item, self.flow):
            lib.clip_add_frame(clip, context(), frame, flow)
        lib.clip_finish(clip, None)
        return clip

    def _scan(self, item: Any, scanner: Handle) -> None:
        for frame, flow in frames_with_flow(self.recognizer_, item, self.flow):
            lib.scanner_add_frame(scanner, context(), frame, flow)
        lib.scanner_finish(scanner, context())

    def _parameters_of_model(self) -> dict[str, Any]:
        mirrors = lib.recognizer_get_remedy(self.recognizer_, lib.REMEDY_MIRROR)
        return {**super()._parameters_of_model(), "mirror": None if mirrors else False}

    def _adopt(self, recognizer: Handle) -> None:
        if lib.recognizer_get_channel_count(recognizer) > 0:
            raise ValueError("the model was trained on sequences, not on video alone")
        super()._adopt(recognizer)
