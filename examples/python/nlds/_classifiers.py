"""The recognizer as estimators in scikit-learn's manner, which need no scikit-learn."""
import inspect
import os
from typing import Any, Callable, Iterable, Iterator, NamedTuple, Optional, TypeVar, Union

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import (Doubles, Indices, check_shape, configured, context, filled, lib, nearest,
                      series)
from ._library import Error, Handle
from ._video import FLOW_DESCRIPTIONS, FlowFunction, frames_with_flow, has_flow

Self = TypeVar("Self", bound="Classifier")
FilePath = Union[str, "os.PathLike[str]"]


class NotFittedError(ValueError, AttributeError):
    """A classifier was asked before fit()."""


class Span(NamedTuple):
    """Frames `start` to `end - 1` show `label`."""

    start: int
    end: int
    label: Any
    probability: float


class ActorSpan(NamedTuple):
    """A span of one actor, with x, y, width and height of its box in each of the frames."""

    start: int
    end: int
    label: Any
    probability: float
    actor: int
    boxes: Doubles


class Classifier:
    """What both classifiers share. After fit(), `recognizer_` is the handle for the low level."""

    _estimator_type = "classifier"
    noun: str
    classes_: NDArray[Any]
    recognizer_: Handle

    def make_recognizer(self, items: list[Any]) -> Handle:
        raise NotImplementedError

    def feed(self, recognizer: Handle, item: Any, kind: str, target: Handle) -> None:
        """Adds an item's frames to a "clip" or a "scanner"."""
        raise NotImplementedError

    def for_each_clip(self, recognizer: Handle, items: Iterable[Any],
                      use: Callable[[int, Handle], Any]) -> Iterator[Any]:
        for index, item in enumerate(items):
            try:
                clip = lib.clip_create(recognizer)
                self.feed(recognizer, item, "clip", clip)
                lib.clip_finish(clip, None)
                yield use(index, clip)
            except (Error, TypeError, ValueError) as failure:
                failure.args = (f"{self.noun} {index}: {failure}",)
                raise

    def fit(self: Self, X: Iterable[Any], y: ArrayLike, groups: Optional[ArrayLike] = None) -> Self:
        """Trains. With groups, such as people, the probabilities suit those of a new group."""
        items = as_items(X)
        classes, labels = encode("y", y, len(items))
        members = None if groups is None else encode("groups", groups, len(items))[1]
        recognizer = self.make_recognizer(items)

        def add(index: int, clip: Handle) -> None:
            label = str(classes[labels[index]])
            if members is None:
                lib.recognizer_add_clip(recognizer, clip, label)
            else:
                lib.recognizer_add_clip_in_group(recognizer, clip, label, members[index])

        list(self.for_each_clip(recognizer, items, add))
        lib.recognizer_train(recognizer, context())
        self.recognizer_, self.classes_ = recognizer, classes
        return self

    def fitted(self) -> Handle:
        if not hasattr(self, "recognizer_"):
            raise NotFittedError(f"this {type(self).__name__} is not fitted yet")
        return self.recognizer_

    def ask(self, X: Iterable[Any], question: Callable[[Handle], Any]) -> list[Any]:
        recognizer = self.fitted()
        return list(self.for_each_clip(recognizer, as_items(X), lambda _, clip: question(
            lib.recognizer_predict(recognizer, context(), clip))))

    def places(self) -> list[int]:
        """For each of the recognizer's classes, its place in `classes_`."""
        place = {str(label): i for i, label in enumerate(self.classes_)}
        return [place[label] for label in labels_of(self.recognizer_)]

    def predict(self, X: Iterable[Any]) -> NDArray[Any]:
        found = self.ask(X, lib.prediction_get_class)
        return self.classes_[self.places()][found]

    def predict_proba(self, X: Iterable[Any]) -> Doubles:
        """One row for each item, and one column for each of `classes_`."""
        rows = self.ask(X, lambda prediction: filled(lib.prediction_get_probabilities,
                                                     self.classes_.shape, prediction))
        return np.reshape(rows, (len(rows), len(self.classes_)))[:, np.argsort(self.places())]

    def familiarity(self, X: Iterable[Any]) -> Doubles:
        """From 0 to 1 for each item. Under 0.5, it is like none of the classes."""
        return np.array(self.ask(X, lib.prediction_get_familiarity), np.float64)

    def score(self, X: Iterable[Any], y: ArrayLike) -> float:
        """The share of right labels."""
        predicted = self.predict(X)
        check_shape("y", np.asarray(y), len(predicted))
        return float(np.mean(predicted == np.asarray(y)))

    def nearest(self, X: Iterable[Any], k: int = 1) -> tuple[Indices, Doubles]:
        """The indices and distances of each item's k nearest training items, nearest first."""
        rows = self.ask(X, lambda prediction: nearest(lib.prediction_get_nearest_clips, (k,),
                                                      prediction, k))
        return (np.array([row[0] for row in rows], np.intp).reshape(len(rows), k),
                np.array([row[1] for row in rows]).reshape(len(rows), k))

    def scan(self, item: Any) -> list[Span]:
        """The labelled spans of one long, untrimmed item."""
        return self.run_scanner(item, lib.SUBJECTS_SCENE, self.read_span)

    def read_span(self, span: Handle) -> Span:
        place = list(map(str, self.classes_)).index(os.fsdecode(lib.span_get_label(span)))
        return Span(lib.span_get_start(span), lib.span_get_end(span), self.classes_[place],
                    lib.span_get_probability(span))

    def run_scanner(self, item: Any, subjects: int, read: Callable[[Handle], Any]) -> list[Any]:
        spans: list[Any] = []
        scanner = lib.scanner_create_with_listener(
            self.fitted(), lambda _, span: spans.append(read(span)), None)
        lib.scanner_set_subjects(scanner, subjects)
        self.feed(self.recognizer_, item, "scanner", scanner)
        lib.scanner_finish(scanner, context())
        return spans

    def save(self, path: FilePath) -> None:
        """Writes the library's model file, which C programs read too."""
        lib.recognizer_save_file(self.fitted(), path)

    @classmethod
    def load(cls: type[Self], path: FilePath) -> Self:
        """Reads a model file. Its classes are texts; a pickle keeps their type."""
        classifier = cls()
        classifier.recognizer_ = lib.recognizer_load_file(path)
        classifier.classes_ = np.unique(labels_of(classifier.recognizer_))
        return classifier

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}

    def set_params(self: Self, **parameters: Any) -> Self:
        for name in parameters.keys() - self.get_params().keys():
            raise ValueError(f"{type(self).__name__} has no parameter {name!r}")
        vars(self).update(parameters)
        return self

    def __repr__(self) -> str:
        settings = ", ".join(f"{name}={value!r}" for name, value in self.get_params().items())
        return f"{type(self).__name__}({settings})"

    def __sklearn_tags__(self) -> Any:
        """Only scikit-learn 1.6 and later call this."""
        utils = __import__("sklearn.utils").utils
        return utils.Tags(estimator_type="classifier", target_tags=utils.TargetTags(required=True),
                          classifier_tags=utils.ClassifierTags(),
                          input_tags=utils.InputTags(three_d_array=True))


def as_items(X: Iterable[Any]) -> list[Any]:
    """A data frame is iterated by its column names, so it becomes an array first."""
    return list(np.asarray(X) if hasattr(X, "columns") else X)


def encode(name: str, values: ArrayLike, count: int) -> tuple[NDArray[Any], NDArray[np.intp]]:
    """The different values, sorted, and each value's place among them."""
    array = np.asarray(values)
    check_shape(name, array, count)
    missing = np.flatnonzero([value is None or value != value for value in array])
    if missing.size > 0:
        raise ValueError(f"{name} is missing at index {missing[0]}")
    different, places = np.unique(array, return_inverse=True)
    return different, places


def labels_of(recognizer: Handle) -> list[str]:
    return [os.fsdecode(lib.recognizer_get_label(recognizer, i))
            for i in range(lib.recognizer_get_class_count(recognizer))]


class SequenceClassifier(Classifier):
    """Classifies arrays of time x channels. Lengths may differ, and a vector is one channel.

    window:  also trains on parts of so many frames, which scan() needs; None for whole sequences.
    penalty: of the ridge classifier; None lets training choose it.
    """

    noun = "sequence"

    def __init__(self, window: Optional[int] = None, penalty: Optional[float] = None,
                 seed: int = 0) -> None:
        self.window = window
        self.penalty = penalty
        self.seed = seed

    def make_recognizer(self, items: list[Any]) -> Handle:
        recognizer = configured("recognizer", window=self.window, penalty=self.penalty,
                                seed=self.seed)
        lib.recognizer_set_remedy(recognizer, lib.REMEDY_SHORT_CLIPS, self.window is not None)
        return recognizer

    def feed(self, recognizer: Handle, item: Any, kind: str, target: Handle) -> None:
        table = series("it", item, lib.recognizer_get_channel_count(recognizer) or None)
        if len(table) == 0:
            raise ValueError("it has no frames")
        if kind == "clip":
            lib.clip_add_features(target, table, *table.shape)
        elif lib.recognizer_get_remedy(recognizer, lib.REMEDY_SHORT_CLIPS):
            lib.scanner_add_features(target, context(), table, *table.shape)
        else:
            raise ValueError("scanning needs a classifier that was fitted with a window")


class VideoClassifier(Classifier):
    """Classifies videos. One is its frames, or the tuple (frames, flow).

    Frames are height x width, perhaps x 3 colours: whole numbers to 255, or others to 1. Flow is
    height x width x 2, from each frame to the next.

    flow:    gives the flow between two grey frames, where a video has none; None uses OpenCV.
    height:  that frames are shrunk to; None for the library's default.
    mirror:  whether an action and its mirror image are the same.
    window, penalty: as for SequenceClassifier, but a window of None is the library's default.
    """

    noun = "video"

    def __init__(self, flow: Optional[FlowFunction] = None, height: Optional[int] = None,
                 mirror: bool = True, window: Optional[int] = None, penalty: Optional[float] = None,
                 seed: int = 0) -> None:
        self.flow = flow
        self.height = height
        self.mirror = mirror
        self.window = window
        self.penalty = penalty
        self.seed = seed

    def make_recognizer(self, items: list[Any]) -> Handle:
        is_given = self.flow is not None or any(map(has_flow, items))
        recognizer = configured("recognizer", working_height=self.height, window=self.window,
                                penalty=self.penalty, seed=self.seed,
                                flow_description=FLOW_DESCRIPTIONS[is_given])
        lib.recognizer_set_remedy(recognizer, lib.REMEDY_MIRROR, self.mirror)
        return recognizer

    def feed(self, recognizer: Handle, item: Any, kind: str, target: Handle) -> None:
        add_frame = getattr(lib, f"{kind}_add_frame")
        for frame, flow in frames_with_flow(recognizer, item, self.flow):
            add_frame(target, context(), frame, flow)

    def scan_actors(self, video: Any) -> list[ActorSpan]:
        """The labelled spans of each separate moving thing in one long video."""
        def read(span: Handle) -> ActorSpan:
            plain = self.read_span(span)
            boxes = [filled(lib.span_get_box, (lib.BOX_SIZE,), span, frame)
                     for frame in range(plain.start, plain.end)]
            return ActorSpan(*plain, lib.span_get_actor(span), np.array(boxes))

        return self.run_scanner(video, lib.SUBJECTS_ACTORS, read)
