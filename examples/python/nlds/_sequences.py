"""Sequences of the caller's own features as an estimator's input."""
from typing import Any, Iterator, Optional, Sequence

import numpy as np
from numpy.typing import NDArray

from . import _layouts as layouts
from ._arrays import Doubles, context, lib, series
from ._estimator import Estimator
from ._layouts import Table
from ._library import Handle
from ._spans import Clock


class SequenceInput(Estimator):
    """For estimators with the parameter `channels_first`."""

    noun = "sequence"
    channels_first: Optional[bool]
    channel_names_: NDArray[Any]  # if the training sequences were tables
    feature_names_in_: NDArray[Any]  # if X was one table, of cases x time
    n_features_in_: int  # if X was one table or matrix

    def _items(self, X: Any, fitting: bool = False) -> list[Table]:
        if hasattr(X, "toarray"):
            raise TypeError("X is sparse, but sequences are dense: use X.toarray()")
        if layouts.has_cases_in_index(X):
            tables = layouts.cases_of_index(X)
        elif layouts.is_grid(X) and layouts.has_arrays_in_cells(X):
            tables = layouts.cases_of_cells(X)
        else:
            tables = self._plain_items(X, fitting)
        names = next((table.names for table in tables if table.names is not None), None)
        if fitting and names is not None:
            self.channel_names_ = np.array(names, object)
        return tables

    def _plain_items(self, X: Any, fitting: bool) -> list[Table]:
        if not isinstance(X, (list, tuple, np.ndarray)) and hasattr(X, "__array__"):
            X = self._array_of(X, fitting)
        if isinstance(X, np.ndarray) and X.ndim == 2:
            if fitting:
                self.n_features_in_ = X.shape[1]
            return layouts.rows_of_matrix(X)
        tables = []
        for index, item in enumerate(X):
            with self._naming(index):
                tables.append(layouts.table_of(item, self.channels_first))
        if len(tables) > 1 and all(np.shape(table.values) == (1,) for table in tables):
            layouts.check_width((len(tables), 1))
        if fitting and self.channels_first is None:
            layouts.check_time_comes_first(tables)
        return tables

    def _array_of(self, X: Any, fitting: bool) -> NDArray[Any]:
        """The columns of a table are matched by name with those of training."""
        if not layouts.is_table(X):
            return np.asarray(X)
        names = layouts.names_of(X)
        if fitting and not layouts.are_numbered(names):
            self.feature_names_in_ = np.array(names, object)
        order = layouts.column_order(names, getattr(self, "feature_names_in_", names))
        return layouts.numbers_of(X)[:, order]

    def _values(self, item: Any) -> Doubles:
        """An item, or one of the caller's sequences, as time x the recognizer's channels."""
        table = item if isinstance(item, Table) else layouts.table_of(item, self.channels_first)
        values = series("it", layouts.numbers_of(table.values))
        if table.names is not None:
            order = layouts.column_order(table.names, getattr(self, "channel_names_", table.names))
            values = np.ascontiguousarray(values[:, order])
        if len(values) == 0:
            raise ValueError("it has no frames")
        channels = lib.recognizer_get_channel_count(self.recognizer_)
        if channels not in (0, values.shape[1]):
            raise ValueError(
                f"it has the shape {values.shape} as time x channels, but training had {channels} "
                "channels. X is a list of sequences, also when there is only one, and "
                "channels_first says which way they lie.")
        return values

    def _suit_input(self, recognizer: Handle, items: Sequence[Any]) -> None:
        has_window = getattr(self, "window", None) is not None
        lib.recognizer_set_remedy(recognizer, lib.REMEDY_SHORT_CLIPS, has_window)

    def _clips(self, items: Sequence[Table], as_recording: bool) -> Iterator[Handle]:
        create = lib.clip_create_recording if as_recording else lib.clip_create
        for values in map(self._values, items):
            clip = create(self.recognizer_)
            lib.clip_add_features(clip, values, *values.shape)
            lib.clip_finish(clip, None)
            yield clip

    def _scan(self, item: Any, scanner: Handle) -> Clock:
        values = self._values(item)
        lib.scanner_add_features(scanner, context(), values, *values.shape)
        lib.scanner_finish(scanner, context())
        return Clock(lib.recognizer_get_frame_rate(self.recognizer_), len(values))

    def _parameters_of_model(self) -> dict[str, Any]:
        has_window = lib.recognizer_get_remedy(self.recognizer_, lib.REMEDY_SHORT_CLIPS)
        return {**super()._parameters_of_model(),
                "window": lib.recognizer_get_window(self.recognizer_) if has_window else None}

    def _adopt(self, recognizer: Handle) -> None:
        if lib.recognizer_get_channel_count(recognizer) == 0:
            raise ValueError("the model was trained on video, not on sequences")
        super()._adopt(recognizer)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.three_d_array = True
        tags.input_tags.allow_nan = True
        return tags

    def _more_tags(self) -> dict[str, bool]:
        """For scikit-learn before 1.6."""
        return {"allow_nan": True}
