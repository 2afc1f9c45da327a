"""Estimators that need no labels: embedders and novelty detectors, in scikit-learn's manner."""
import math
from typing import Any, Optional, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import Doubles, context, filled, lib, number
from ._estimator import Estimator, Options
from ._footage import FlowChoice
from ._labels import encode_groups
from ._library import Handle
from ._sequences import SequenceInput
from ._sklearn import OutlierMixin, TransformerMixin
from ._spans import ActorSpan, Span, SpanCollector
from ._video import VideoInput

Self = TypeVar("Self", bound="Unlabelled")


def vectors_of(estimator: Estimator, X: Any) -> Doubles:
    embedder = lib.embedder_create(estimator._fitted(), context())
    rows = estimator._ask(X, lambda clip: filled(lib.embedder_embed, (lib.EMBEDDING_SIZE,),
                                                 embedder, context(), clip))
    return np.reshape(rows, (len(rows), lib.EMBEDDING_SIZE))


class Unlabelled(Estimator):
    stored_arrays = tuple(name for name in Estimator.stored_arrays if name != "classes_")

    def _fit(self: Self, X: Any, groups: Optional[ArrayLike]) -> Self:
        with self._fitting(X) as items:
            members = encode_groups(groups, len(items))
            self._each_clip(items, lambda index, clip: lib.recognizer_add_clip_in_group(
                self.recognizer_, clip, None, index if members is None else members[index]))
            self._train()
        return self


class Embedder(TransformerMixin, Unlabelled):
    """What both embedders share. load() also takes the model of a classifier."""

    purposes = ("EMBED", "CLASSIFY")

    def fit(self: Self, X: Any, y: Any = None) -> Self:
        return self._fit(X, None)

    def transform(self, X: Any) -> Doubles:
        """A row of 256 numbers for each item. It has a length of 1."""
        return vectors_of(self, X)

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[Any]:
        self._fitted()
        return np.array([f"v{index}" for index in range(lib.EMBEDDING_SIZE)], object)


class SequenceEmbedder(Embedder, SequenceInput):
    """Turns arrays of time x channels into vectors. Parameters are as for SequenceClassifier."""

    def __init__(self, seed: int = 0, *, channels_first: Optional[bool] = None,
                 options: Options = None) -> None:
        self.seed = seed
        self.channels_first = channels_first
        self.options = options


class VideoEmbedder(Embedder, VideoInput):
    """Turns videos into vectors. Videos and parameters are as for VideoClassifier."""

    def __init__(self, flow: FlowChoice = None, height: Optional[int] = None,
                 mirror: Optional[bool] = None, seed: int = 0, *, rate: Optional[float] = None,
                 options: Options = None) -> None:
        self.flow = flow
        self.height = height
        self.mirror = mirror
        self.seed = seed
        self.rate = rate
        self.options = options


class NoveltyDetector(OutlierMixin, Unlabelled):
    """What both detectors share. `false_alarm_rate` may be changed without fitting again."""

    purposes = ("FIND_UNUSUAL",)
    false_alarm_rate: float

    __metadata_request__fit = {"groups": True}

    def fit(self: Self, X: Any, y: Any = None, *, groups: Optional[ArrayLike] = None) -> Self:
        """Learns from normal items. With groups, such as people, the rate holds for a new one."""
        return self._fit(X, groups)

    def _fitted(self) -> Handle:
        recognizer = super()._fitted()
        lib.recognizer_set_false_alarm_rate(recognizer, self.false_alarm_rate)
        return recognizer

    @property
    def offset_(self) -> float:
        self._fitted()
        return math.log10(self.false_alarm_rate)

    def score_samples(self, X: Any) -> Doubles:
        """log10 of the share of normal items that are stranger than each: the lower, the odder."""
        return -np.array(self._ask(X, lambda clip: number(
            lib.recognizer_score_novelty, self.recognizer_, context(), clip)), np.float64)

    def decision_function(self, X: Any) -> Doubles:
        """Below 0 for an unusual item."""
        return self.score_samples(X) - self.offset_

    def predict(self, X: Any) -> NDArray[np.int_]:
        """1 for a usual item, and -1 for an unusual one."""
        return np.where(self.decision_function(X) < 0, -1, 1)

    def _spans(self, item: Any, with_boxes: bool) -> list[Any]:
        collector = SpanCollector([], with_boxes)
        scanner = lib.scanner_create_with_listener(self._fitted(), collector, None)
        return collector.spans(self._scan(item, scanner))


class SequenceNoveltyDetector(NoveltyDetector, SequenceInput):
    """Finds arrays of time x channels, or parts of them, that are unlike the normal ones.

    false_alarm_rate: the share of normal items, or in scan() of normal time, to call unusual.
    window: longer arrays are judged so many frames at a time; None for 128.
    channels_first, rate, options: as for SequenceClassifier.
    """

    def __init__(self, false_alarm_rate: float = 0.01, window: Optional[int] = None, seed: int = 0,
                 *, channels_first: Optional[bool] = None, rate: Optional[float] = None,
                 options: Options = None) -> None:
        self.false_alarm_rate = false_alarm_rate
        self.window = window
        self.seed = seed
        self.channels_first = channels_first
        self.rate = rate
        self.options = options

    def scan(self, sequence: Any) -> list[Span]:
        """The unusual spans of one long array."""
        return self._spans(sequence, False)


class VideoNoveltyDetector(NoveltyDetector, VideoInput):
    """Finds motion that is too fast, too slow, erratic, or in the wrong place or direction.

    false_alarm_rate: the share of normal videos, or in scan() of normal motion, to call unusual.
    flow, height, rate, options: as for VideoClassifier.
    """

    def __init__(self, false_alarm_rate: float = 0.01, flow: FlowChoice = None,
                 height: Optional[int] = None, seed: int = 0, *, rate: Optional[float] = None,
                 options: Options = None) -> None:
        self.false_alarm_rate = false_alarm_rate
        self.flow = flow
        self.height = height
        self.seed = seed
        self.rate = rate
        self.options = options

    def scan(self, video: Any) -> list[ActorSpan]:
        """The unusual spans of one long video, with boxes around the strangest motion."""
        return self._spans(video, True)
