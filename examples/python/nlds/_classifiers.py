"""The recognizer as classifiers in scikit-learn's manner."""
from typing import Any, Callable, Optional, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import Doubles, Indices, context, filled, lib, nearest
from ._estimator import Estimator, Options
from ._footage import FlowChoice
from ._labels import are_right, class_places, encode_groups, encode_labels, label_vector, labels_of
from ._library import Handle
from ._sequences import SequenceInput
from ._sklearn import ClassifierMixin
from ._spans import ActorSpan, Clock, Span, SpanCollector
from ._unlabelled import vectors_of
from ._video import VideoInput

Self = TypeVar("Self", bound="Classifier")


class Classifier(ClassifierMixin, Estimator):
    """What both classifiers share."""

    classes_: NDArray[Any]

    # Where scikit-learn routes metadata, groups come here unasked, as they do to its splitters.
    __metadata_request__fit = {"groups": True}

    def fit(self: Self, X: Any, y: ArrayLike, *, groups: Optional[ArrayLike] = None) -> Self:
        """Trains. With groups, such as people, the probabilities suit those of a new group."""
        with self._fitting(X) as items:
            self.classes_, labels = encode_labels(y, len(items))
            members = encode_groups(groups, len(items))

            def add(index: int, clip: Handle) -> None:
                label = str(self.classes_[labels[index]])
                if members is None:
                    lib.recognizer_add_clip(self.recognizer_, clip, label)
                else:
                    lib.recognizer_add_clip_in_group(self.recognizer_, clip, label, members[index])

            self._each_clip(items, add)
            self._train()
        return self

    def _predictions(self, X: Any, read: Callable[[Handle], Any]) -> list[Any]:
        return self._ask(X, lambda clip: read(
            lib.recognizer_predict(self.recognizer_, context(), clip)))

    def predict(self, X: Any) -> NDArray[Any]:
        found = self._predictions(X, lib.prediction_get_class)
        return self.classes_[class_places(self.recognizer_, self.classes_)][found]

    def predict_proba(self, X: Any) -> Doubles:
        """One row for each item, and one column for each of `classes_`."""
        rows = self._predictions(X, lambda prediction: filled(lib.prediction_get_probabilities,
                                                              self.classes_.shape, prediction))
        columns = np.argsort(class_places(self.recognizer_, self.classes_))
        return np.reshape(rows, (len(rows), len(self.classes_)))[:, columns]

    def familiarity(self, X: Any) -> Doubles:
        """From 0 to 1 for each item. Under 0.5, it is like none of the classes."""
        return np.array(self._predictions(X, lib.prediction_get_familiarity), np.float64)

    def score(self, X: Any, y: ArrayLike, sample_weight: Optional[ArrayLike] = None) -> float:
        """The share of right labels."""
        predicted = self.predict(X)
        is_right = are_right(predicted, label_vector("y", y, len(predicted)))
        return float(np.average(is_right, weights=sample_weight))

    def nearest(self, X: Any, k: int = 1) -> tuple[Indices, Doubles]:
        """The indices and distances of each item's k nearest training items, nearest first."""
        rows = self._predictions(X, lambda prediction: nearest(lib.prediction_get_nearest_clips,
                                                               (k,), prediction, k))
        return (np.array([row[0] for row in rows], np.intp).reshape(len(rows), k),
                np.array([row[1] for row in rows]).reshape(len(rows), k))

    def embed(self, X: Any) -> Doubles:
        """A vector for each item, as an embedder gives, by this classifier's own distances."""
        return vectors_of(self, X)

    def scan(self, item: Any, threshold: Optional[float] = None) -> list[Span]:
        """The labelled spans of one long, untrimmed item.

        One whose familiarity is below `threshold` is "unknown". None is the library's default, and
        with 0 every span gets a class.
        """
        return self._spans(item, lib.SUBJECTS_SCENE, threshold)

    def _spans(self, item: Any, subjects: int, threshold: Optional[float]) -> list[Any]:
        recognizer, collector = self._fitted(), SpanCollector(self.classes_)
        scanner = lib.scanner_create_with_listener(recognizer, collector, None)
        lib.scanner_set_subjects(scanner, subjects)
        lib.scanner_set_current_labels(scanner, False)
        lib.scanner_set_unknown_label(scanner, "unknown")
        lib.scanner_set_least_familiarity(
            scanner, lib.SCANNER_UNFAMILIAR if threshold is None else threshold)
        return collector.spans(self._scan(item, scanner))

    def _adopt(self, recognizer: Handle) -> None:
        self.classes_ = np.unique(labels_of(recognizer))
        super()._adopt(recognizer)


class SequenceClassifier(Classifier, SequenceInput):
    """Classifies arrays of time x channels. Lengths may differ, and a vector is one channel.

    window:  also trains on parts of so many frames, which scan() needs; None for whole sequences.
    penalty: of the ridge classifier; None lets training choose it.
    channels_first: whether the arrays are channels x time. None refuses those that look so.
    rate:    the frames a second, for the seconds of spans; None for 25.
    options: any of the recognizer's, by name, as in {"recognizer/landmarks": 500}.
    """

    def __init__(self, window: Optional[int] = None, penalty: Optional[float] = None,
                 seed: int = 0, *, channels_first: Optional[bool] = None,
                 rate: Optional[float] = None, options: Options = None) -> None:
        self.window = window
        self.penalty = penalty
        self.seed = seed
        self.channels_first = channels_first
        self.rate = rate
        self.options = options

    def _scan(self, item: Any, scanner: Handle) -> Clock:
        if not lib.recognizer_get_remedy(self.recognizer_, lib.REMEDY_SHORT_CLIPS):
            raise ValueError("scanning needs a classifier that was fitted with a window")
        return super()._scan(item, scanner)


class VideoClassifier(Classifier, VideoInput):
    """Classifies videos. One is a path, its frames, the tuple (frames, flow), or a Video.

    A frame is height x width, perhaps with 3 or 4 colours last or first. Its pixels are whole
    numbers to 255, uint16, or floats to 1. Flow is height x width x 2, from each frame to the next.

    flow:    a method of libnlds-video such as "dis" or "farneback", with any settings; or a
             function that gives the flow between two grey frames.
    height:  that frames are shrunk to; None for the files' median, up to 144.
    rate:    the model's frames a second, and those of frames that state none; None for the videos'
             median, or else 25.
    mirror:  whether an action and its mirror image are the same; None lets training choose.
    window, penalty, options: as for SequenceClassifier, but a window of None is the default one.
    """

    def __init__(self, flow: FlowChoice = None, height: Optional[int] = None,
                 mirror: Optional[bool] = None, window: Optional[int] = None,
                 penalty: Optional[float] = None, seed: int = 0, *, rate: Optional[float] = None,
                 options: Options = None) -> None:
        self.flow = flow
        self.height = height
        self.mirror = mirror
        self.window = window
        self.penalty = penalty
        self.seed = seed
        self.rate = rate
        self.options = options

    def scan_actors(self, video: Any, threshold: Optional[float] = None) -> list[ActorSpan]:
        """As scan(), for each separate moving thing."""
        return self._spans(video, lib.SUBJECTS_ACTORS, threshold)
