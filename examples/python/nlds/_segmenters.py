"""Estimators that learn from whole recordings, and label every frame of others."""
import os
from typing import Any, Optional, Sequence, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import Doubles, Indices, lib
from ._estimator import Estimator, Options
from ._footage import FlowChoice
from ._labels import are_right, encode_groups, encode_labels, label_vector, labels_of
from ._library import Handle
from ._sequences import SequenceInput
from ._spans import Clock
from ._video import VideoInput

Self = TypeVar("Self", bound="Segmenter")

# The label of unmarked time, in a model that another program trained.
BACKGROUND = "background"


def text_of(label: Any) -> str:
    """The library takes no empty label, which is a usual one for the background."""
    return str(label) or '""'


def frame_labels(labels: Sequence[ArrayLike], count: int) -> list[NDArray[Any]]:
    if len(labels) != count or any(np.ndim(each) == 0 for each in labels):
        raise ValueError(f"labels must hold {count} arrays, each with a label for every frame of "
                         "its recording")
    return [label_vector(f"labels[{index}]", each, np.shape(each)[0])
            for index, each in enumerate(labels)]


def intervals_of(places: Indices, texts: Sequence[str], recording: Handle, rate: float) -> Handle:
    """A run of one label is an interval. The last one ends with the recording."""
    start, end = lib.clip_get_start_seconds(recording), lib.clip_get_end_seconds(recording)
    firsts = np.flatnonzero(np.diff(places, prepend=-1))
    times = np.minimum([*(start + firsts / rate), end], end)
    intervals: Handle = lib.intervals_create()
    for first, begins, ends in zip(firsts, times, times[1:]):
        if begins < ends:
            lib.intervals_add(intervals, begins, ends, texts[places[first]])
    return intervals


class Findings:
    """A scanner's two listeners, and what they heard in the caller's frames."""

    def __init__(self) -> None:
        self.spans: list[tuple[float, float, str]] = []
        self.starts: list[float] = []
        self.rows: list[list[float]] = []
        self.end = 0.0

    def hear_span(self, _: Any, span: Handle) -> None:
        self.spans.append((lib.span_get_start_seconds(span), lib.span_get_end_seconds(span),
                           os.fsdecode(lib.span_get_label(span))))

    def hear_trace(self, _: Any, stretch: Handle, probabilities: Any, count: int) -> None:
        self.starts.append(lib.span_get_start_seconds(stretch))
        self.rows.append(probabilities[:count])
        self.end = lib.span_get_end_seconds(stretch)

    def frame_times(self, clock: Clock) -> Doubles:
        """The middle of each of the caller's frames."""
        if not self.starts:
            raise ValueError("it has no frames")
        count = clock.frame_count
        if np.isinf(count):
            # The scanner's last frame need not end with the file's.
            end = self.end if np.isinf(clock.end) else clock.end
            count = round((end - self.starts[0]) * clock.rate)
        return self.starts[0] + (np.arange(count) + 0.5) / clock.rate


class Segmenter(Estimator):
    """What both segmenters share."""

    classes_: NDArray[Any]
    sensitivity: Optional[dict[Any, float]]

    __metadata_request__fit = {"groups": True}

    def _frame_rate(self, item: Any) -> float:
        raise NotImplementedError

    def _frame_slack(self, rate: float) -> float:
        """By how many of its own frames a recording's length may seem to differ from the truth."""
        raise NotImplementedError

    def fit(self: Self, recordings: Any, labels: Sequence[ArrayLike],
            groups: Optional[ArrayLike] = None) -> Self:
        """Trains on an array of labels for each recording, one a frame. The background is a label
        like any other. With groups, such as animals, the probabilities suit a new group."""
        with self._fitting(recordings) as items:
            arrays = frame_labels(labels, len(items))
            lengths = [len(array) for array in arrays]
            self.classes_, joined = encode_labels(np.concatenate(arrays), sum(lengths))
            places = np.split(joined, np.cumsum(lengths)[:-1])
            texts = [text_of(label) for label in self.classes_]
            members = encode_groups(groups, len(items))

            def add(index: int, recording: Handle) -> None:
                rate = self._frame_rate(items[index])
                frames = rate * (lib.clip_get_end_seconds(recording)
                                 - lib.clip_get_start_seconds(recording))
                if abs(frames - lengths[index]) > self._frame_slack(rate):
                    raise ValueError(f"it has {round(frames)} frames, but {lengths[index]} labels")
                intervals = intervals_of(places[index], texts, recording, rate)
                lib.recognizer_add_recording(self.recognizer_, recording, intervals,
                                             index if members is None else members[index])

            self._each_clip(items, add, as_recording=True)
            self._train()
        return self

    def _segment(self, item: Any) -> tuple[Indices, Doubles]:
        """Each frame's place in `classes_`, and its probabilities."""
        findings = Findings()
        scanner = lib.scanner_create_with_listener(self.recognizer_, findings.hear_span, None)
        lib.scanner_set_trace_listener(scanner, findings.hear_trace, None)
        lib.scanner_set_current_labels(scanner, False)
        for label, factor in (self.sensitivity or {}).items():
            lib.scanner_set_sensitivity(scanner, text_of(label), factor)
        times = findings.frame_times(self._scan(item, scanner))

        # The trace's last column is unmarked time, which only another program's model knows.
        texts = np.array([text_of(label) for label in self.classes_])
        columns = np.array([*labels_of(self.recognizer_), BACKGROUND])
        trace = np.array(findings.rows) @ (columns[:, None] == texts)
        probabilities = trace[np.searchsorted(findings.starts, times) - 1]
        has_background = BACKGROUND in texts
        places = (np.full(len(times), np.argmax(texts == BACKGROUND)) if has_background
                  else probabilities.argmax(axis=1))
        for start, end, text in findings.spans:
            places[slice(*np.searchsorted(times, [start, end]))] = np.argmax(texts == text)
        return places, probabilities / probabilities.sum(axis=1, keepdims=True)

    def _segment_each(self, recordings: Any) -> list[tuple[Indices, Doubles]]:
        self._fitted()
        results = []
        for index, item in enumerate(self._items(recordings)):
            with self._naming(index):
                results.append(self._segment(item))
        return results

    def predict(self, recordings: Any) -> list[NDArray[Any]]:
        """For each recording, an array with a label a frame."""
        return [self.classes_[places] for places, _ in self._segment_each(recordings)]

    def predict_proba(self, recordings: Any) -> list[Doubles]:
        """For each recording, a row a frame and a column for each of `classes_`."""
        return [probabilities for _, probabilities in self._segment_each(recordings)]

    def score(self, recordings: Any, labels: Sequence[ArrayLike]) -> float:
        """The share of all frames that get the right label."""
        predicted = self.predict(recordings)
        truths = frame_labels(labels, len(predicted))
        found = np.concatenate(predicted)
        truth = np.concatenate([label_vector(f"labels[{index}]", truths[index], len(each))
                                for index, each in enumerate(predicted)])
        return float(np.mean(are_right(found, truth)))

    def _adopt(self, recognizer: Handle) -> None:
        if lib.recognizer_get_recording_count(recognizer) == 0:
            raise ValueError("the model was trained on clips, not on whole recordings")
        self.classes_ = np.unique([*labels_of(recognizer), BACKGROUND])
        super()._adopt(recognizer)

    def __sklearn_tags__(self) -> Any:
        """A matrix with one label a row is not what it learns from."""
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = False
        return tags

    def _more_tags(self) -> dict[str, Any]:
        return {"X_types": ["3darray"]}


class SequenceSegmenter(Segmenter, SequenceInput):
    """Labels every frame of long arrays of time x channels.

    sensitivity: a factor on the odds of some classes, as in {"fall": 3}. It may be set after fit().
    The others are as for SequenceClassifier.
    """

    def __init__(self, penalty: Optional[float] = None, seed: int = 0, *,
                 sensitivity: Optional[dict[Any, float]] = None,
                 channels_first: Optional[bool] = None, rate: Optional[float] = None,
                 options: Options = None) -> None:
        self.penalty = penalty
        self.seed = seed
        self.sensitivity = sensitivity
        self.channels_first = channels_first
        self.rate = rate
        self.options = options

    def _frame_rate(self, item: Any) -> float:
        return float(lib.recognizer_get_frame_rate(self.recognizer_))

    def _frame_slack(self, rate: float) -> float:
        return 0.5


class VideoSegmenter(Segmenter, VideoInput):
    """Labels every frame of long videos.

    Label t of a file is for t / rate seconds after its start, also if its frames pause or vary.

    sensitivity: as for SequenceSegmenter.
    The videos and the other parameters are as for VideoClassifier.
    """

    def __init__(self, flow: FlowChoice = None, height: Optional[int] = None,
                 mirror: Optional[bool] = None, penalty: Optional[float] = None, seed: int = 0, *,
                 sensitivity: Optional[dict[Any, float]] = None, rate: Optional[float] = None,
                 options: Options = None) -> None:
        self.flow = flow
        self.height = height
        self.mirror = mirror
        self.penalty = penalty
        self.seed = seed
        self.sensitivity = sensitivity
        self.rate = rate
        self.options = options

    def _frame_rate(self, item: Any) -> float:
        return VideoInput._frame_rate(self, item)

    def _frame_slack(self, rate: float) -> float:
        """A recording's length is known to one of the model's frames."""
        return 0.5 + rate / float(lib.recognizer_get_frame_rate(self.recognizer_))
