"""What all estimators share: parameters, reading items into clips, saving and pickling.

An estimator derives from a class for its job, such as Classifier, and then from one for its input,
SequenceInput or VideoInput. Its __init__ only stores its parameters, as scikit-learn requires.
"""
import contextlib
import inspect
import os
from typing import Any, Callable, Iterator, Optional, Sequence, TypeVar, Union

from ._arrays import configured, context, lib, number, texts
from ._errors import Error, warn
from ._library import Handle
from ._metadata import read_metadata, write_metadata
from ._sklearn import BaseEstimator, NotFittedError
from ._spans import Clock

Self = TypeVar("Self", bound="Estimator")
FilePath = Union[str, "os.PathLike[str]"]
Options = Optional[dict[str, float]]

# The parameters that stand for one option each, in the estimators that have them.
OPTION_NAMES = {"window": "recognizer/window", "penalty": "recognizer/penalty",
                "height": "motion/working height", "rate": "recognizer/frame rate",
                "false_alarm_rate": "recognizer/false alarm rate"}


def options_of(recognizer: Handle) -> dict[str, float]:
    values = {name: number(lib.recognizer_get_option, recognizer, name)
              for name in texts(lib.option_get_name)}
    return {name: int(value) if value.is_integer() else value for name, value in values.items()}


class Estimator(BaseEstimator):
    """After fit(), `recognizer_` is the handle for the low level."""

    noun: str
    recognizer_: Handle

    # As in nlds_purpose: the one that it fits for, and any others of models that it loads.
    purposes: tuple[str, ...] = ("CLASSIFY",)

    # The fitted arrays that a model file keeps, in the estimators that have them.
    stored_arrays: tuple[str, ...] = ("classes_", "feature_names_in_", "channel_names_")

    # What the class for the input supplies.

    def _items(self, X: Any, fitting: bool = False) -> list[Any]:
        """The items of X. While fitting it may set attributes, such as the names of channels."""
        raise NotImplementedError

    def _suit_input(self, recognizer: Handle, items: Sequence[Any]) -> None:
        """Sets what follows from the kind of input, and from the training items."""
        raise NotImplementedError

    def _clips(self, items: Sequence[Any], as_recording: bool) -> Iterator[Handle]:
        """The finished clip of each of X's items."""
        raise NotImplementedError

    def _scan(self, item: Any, scanner: Handle) -> Clock:
        """Gives an item to a scanner, and finishes that."""
        raise NotImplementedError

    # What the class for the job uses.

    @contextlib.contextmanager
    def _fitting(self, X: Any) -> Iterator[list[Any]]:
        """Gives X's items and a new `recognizer_`. A failure leaves the estimator as it was."""
        before = dict(vars(self))
        try:
            for name in before:
                if name.endswith("_") and not name.startswith("_"):
                    delattr(self, name)
            items = self._items(X, fitting=True)
            if not items:
                raise ValueError(f"X holds no {self.noun}s")
            self.recognizer_ = self._make_recognizer(items)
            yield items
        except BaseException:
            self.__dict__ = before
            raise

    def _train(self) -> None:
        """Trains `recognizer_`, and warns of what training noticed."""
        recognizer = self.recognizer_
        lib.recognizer_train(recognizer, context())
        for note, text in enumerate(texts(lib.recognizer_get_note_text, recognizer)):
            subject = lib.recognizer_get_note_subject(recognizer, note)
            if lib.recognizer_get_note_kind(recognizer, note) == lib.NOTE_REMEDY:
                warn(f"the remedy {lib.declarations.enums['REMEDY'][subject]}: {text}")
            else:
                warn(f"{self.noun} {subject}: {text}")

    def _fitted(self) -> Handle:
        if not hasattr(self, "recognizer_"):
            raise NotFittedError(f"this {type(self).__name__} is not fitted yet")
        return self.recognizer_

    def _each_clip(self, items: Sequence[Any], use: Callable[[int, Handle], Any],
                   as_recording: bool = False) -> list[Any]:
        """What `use` makes of each item's index and clip, in order."""
        results, clips = [], self._clips(items, as_recording)
        for index in range(len(items)):
            with self._naming(index):
                results.append(use(index, next(clips)))
        return results

    def _ask(self, X: Any, question: Callable[[Handle], Any]) -> list[Any]:
        """A fitted estimator's answer to a question about each item's clip."""
        self._fitted()
        return self._each_clip(self._items(X), lambda _, clip: question(clip))

    @contextlib.contextmanager
    def _naming(self, index: int) -> Iterator[None]:
        """Has a failure say which item it is about."""
        try:
            yield
        except (Error, TypeError, ValueError) as failure:
            failure.args = (f"{self.noun} {index}: {failure}",)
            raise

    # Parameters and stored forms.

    def _make_recognizer(self, items: Sequence[Any]) -> Handle:
        parameters = self.get_params(deep=False)
        recognizer = configured("recognizer", seed=parameters.get("seed"))
        lib.recognizer_set_purpose(recognizer, getattr(lib, f"PURPOSE_{self.purposes[0]}"))
        self._suit_input(recognizer, items)
        named = {option: parameters.get(name) for name, option in OPTION_NAMES.items()}
        for option, value in [*named.items(), *(parameters.get("options") or {}).items()]:
            if value is not None:
                lib.recognizer_set_option(recognizer, option, value)
        return recognizer

    def _parameters_of_model(self) -> dict[str, Any]:
        """The parameters that would make `recognizer_` again."""
        options, usual = options_of(self.recognizer_), options_of(lib.recognizer_create())
        found: dict[str, Any] = {name: options[option] for name, option in OPTION_NAMES.items()
                                 if options[option] != usual[option]}
        return {**found, "seed": lib.recognizer_get_seed(self.recognizer_)}

    def _adopt(self, recognizer: Handle) -> None:
        """Takes a loaded recognizer, with the parameters and arrays that belong to it."""
        purpose = lib.declarations.enums["PURPOSE"][lib.recognizer_get_purpose(recognizer)].upper()
        if purpose not in self.purposes:
            raise ValueError(f"the model was trained to {purpose.lower().replace('_', ' ')}, which "
                             f"is not what {type(self).__name__} does")
        self.recognizer_ = recognizer
        parameters, arrays = read_metadata(recognizer)
        found = parameters or self._parameters_of_model()
        self.set_params(**{name: found[name] for name in self.get_params() if name in found})
        vars(self).update({name: arrays[name] for name in self.stored_arrays if name in arrays})
        if not parameters and "options" in self.get_params():
            implied = options_of(self._make_recognizer([]))
            self.set_params(options={name: value for name, value in options_of(recognizer).items()
                                     if value != implied[name]} or None)

    def save(self, path: FilePath) -> None:
        """Writes the library's model file, which C programs and nlds-video read too."""
        arrays = {name: vars(self)[name] for name in self.stored_arrays if name in vars(self)}
        write_metadata(self._fitted(), self.get_params(deep=False), arrays)
        lib.recognizer_save_file(self.recognizer_, path)

    @classmethod
    def load(cls: type[Self], path: FilePath) -> Self:
        """Reads a model file. The labels of one that another program wrote are texts."""
        estimator = cls()
        estimator._adopt(lib.recognizer_load_file(path))
        return estimator

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A pickle of an earlier release lacks the parameters that have been added since."""
        parameters = inspect.signature(type(self)).parameters
        vars(self).update({name: each.default for name, each in parameters.items()}, **state)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "recognizer_")
