"""Videos as an estimator's input."""
import os
from typing import Any, Iterator, Optional, Sequence

import numpy as np

from ._arrays import lib, map_on_threads
from ._errors import warn
from ._estimator import Estimator
from ._footage import (BY_FUNCTION, READY_MADE, FlowChoice, Reader, Reading, Video, as_video,
                       describe_flow, format_of, take_usual_format)
from ._library import Handle
from ._spans import Clock


class VideoInput(Estimator):
    """For estimators with the parameters `flow` and `rate`."""

    noun = "video"
    flow: FlowChoice
    rate: Optional[float]

    def _items(self, X: Any, fitting: bool = False) -> list[Video]:
        if isinstance(X, Video) or Video(X).is_file:
            raise ValueError("X is one video: pass a list of videos, even of one")
        if hasattr(X, "columns"):
            raise ValueError("X is a table: pass its column of paths")
        return [as_video(item) for item in X]

    def _suit_input(self, recognizer: Handle, items: Sequence[Video]) -> None:
        mirror = getattr(self, "mirror", None)
        if mirror is not None:
            lib.recognizer_set_remedy(recognizer, lib.REMEDY_MIRROR, mirror)
        if not items:
            return
        formats = []
        for index, video in enumerate(items):
            with self._naming(index):
                formats.append(format_of(video))
        take_usual_format(recognizer, formats)
        lib.recognizer_set_flow_description(recognizer, describe_flow(recognizer, self.flow, items))

    def _reader(self) -> Reader:
        rate = self.rate or lib.recognizer_get_frame_rate(self.recognizer_)
        return Reader(self.recognizer_, self.flow if callable(self.flow) else None, rate)

    def _clips(self, items: Sequence[Video], as_recording: bool) -> Iterator[Handle]:
        reader = self._reader()
        # The caller's own functions and generators may not be safe on other threads.
        is_passive = reader.function is None and all(map(is_file_or_arrays, items))
        mapping: Any = map_on_threads if is_passive else map
        results = mapping(lambda video: reader.read_clip(video, as_recording), items)
        for index, (clip, reading) in enumerate(results):
            warn_of(reading, items[index], f"video {index}")
            yield clip

    def _scan(self, item: Any, scanner: Handle) -> Clock:
        video = as_video(item)
        reading = self._reader().scan(video, scanner)
        warn_of(reading, video, "the video")
        return reading.clock

    def _frame_rate(self, item: Any) -> float:
        """The item's frame t is shown at t / rate seconds."""
        return format_of(as_video(item)).rate or self._reader().rate

    def _parameters_of_model(self) -> dict[str, Any]:
        mirrors = lib.recognizer_get_remedy(self.recognizer_, lib.REMEDY_MIRROR)
        flow = self._reader().recorded_flow or "farneback"
        return {**super()._parameters_of_model(), "mirror": None if mirrors else False,
                "flow": None if flow in (READY_MADE, BY_FUNCTION) else flow}

    def _adopt(self, recognizer: Handle) -> None:
        if lib.recognizer_get_channel_count(recognizer) > 0:
            raise ValueError("the model was trained on sequences, not on video alone")
        super()._adopt(recognizer)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = False
        return tags

    def _more_tags(self) -> dict[str, Any]:
        """The tags before scikit-learn 1.6."""
        return {"X_types": ["3darray", "string"]}


def is_file_or_arrays(video: Video) -> bool:
    return video.is_file or all(isinstance(part, (np.ndarray, list, type(None)))
                                for part in (video.source, video.flow))


def warn_of(reading: Reading, video: Video, name: str) -> None:
    for note in reading.notes:
        warn(f"{os.fsdecode(video.source) if video.is_file else name}: {note}")
