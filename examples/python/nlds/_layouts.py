"""The layouts in which people keep sets of sequences, as one table of time x channels for each."""
from typing import Any, NamedTuple, Optional, Sequence

import numpy as np
from numpy.typing import NDArray

from ._arrays import real


class Table(NamedTuple):
    """One sequence. `names` are those of its channels, if it has any."""

    values: Any
    names: Optional[list[str]] = None


def is_table(value: Any) -> bool:
    """Whether it is a data frame, of pandas or another package."""
    return hasattr(value, "columns")


def is_grid(value: Any) -> bool:
    """Whether it has rows and columns: a data frame, or a matrix such as its to_numpy()."""
    return is_table(value) or (isinstance(value, np.ndarray) and value.ndim == 2)


def names_of(table: Any) -> list[str]:
    return [str(name) for name in table.columns]


def numbers_of(value: Any, name: str = "it") -> NDArray[Any]:
    """Masked entries, and a pandas object's own mark for a missing value, become NaN."""
    if isinstance(value, np.ma.MaskedArray):
        return np.where(value.mask, np.nan, real(name, value.data))
    array = real(name, value)
    if array.dtype == object and hasattr(value, "isna"):
        return np.where(value.isna(), np.nan, array)
    return array


def column_order(names: Sequence[str], wanted: Sequence[str]) -> Any:
    """The index that brings columns with these names into the wanted order."""
    if list(names) == list(wanted):
        return slice(None)
    if sorted(names) == sorted(wanted) and len(set(names)) == len(names):
        place = {name: i for i, name in enumerate(names)}
        return [place[name] for name in wanted]
    if are_numbered(names) or are_numbered(wanted):
        return slice(None)
    absent, new = sorted({*wanted} - {*names}), sorted({*names} - {*wanted})
    raise ValueError("its columns cannot be matched with those of training: "
                     + (f"{absent[:5]} are absent and {new[:5]} are new" if absent or new
                        else "some have the same name"))


def are_numbered(names: Sequence[str]) -> bool:
    """Whether they are 0, 1, 2 and so on, as those of a table without names are."""
    return all(name == str(i) for i, name in enumerate(names))


def has_cases_in_index(X: Any) -> bool:
    """Whether it is a table or series whose index has levels for the case, and last the time."""
    has_levels = getattr(getattr(X, "index", None), "nlevels", 1) > 1
    return has_levels and not has_arrays_in_cells(X)


def cases_of_index(X: Any) -> list[Table]:
    """In the order in which they first appear."""
    levels = list(range(X.index.nlevels - 1))
    cases = [case for _, case in X.groupby(level=levels if levels[1:] else 0, sort=False,
                                           observed=True)]
    if X.index.levels[-1].dtype.kind in "iufmM":
        cases = [case.iloc[np.argsort(case.index.get_level_values(-1), kind="stable")]
                 for case in cases]
    return [Table(case, names_of(case) if is_table(case) else None) for case in cases]


def has_arrays_in_cells(table: Any) -> bool:
    cells = np.asarray(table[:1])
    return cells.size > 0 and np.ndim(cells.flat[0]) > 0


def cases_of_cells(X: Any) -> list[Table]:
    """A row is a case, and a column a channel."""
    tables, names = [], names_of(X) if is_table(X) else None
    for index, cells in enumerate(np.asarray(X)):
        if len({np.shape(cell) for cell in cells}) > 1:
            raise ValueError(f"X has a series in each cell, but those of row {index} differ in "
                             "length")
        tables.append(Table(np.column_stack([numbers_of(cell) for cell in cells]), names))
    return tables


def rows_of_matrix(matrix: NDArray[Any]) -> list[Table]:
    """Each row is a sequence of one channel."""
    matrix = numbers_of(matrix, "X")
    if len(matrix) > 0:
        check_width(matrix.shape)
    return [Table(row) for row in matrix]


def check_width(shape: tuple[int, ...]) -> None:
    """One sequence of one channel would pass for many of one frame. In scikit-learn's words."""
    if shape[1] < 2:
        raise ValueError(
            f"X has {shape[1]} feature(s) (shape={shape}) while a minimum of 2 is required: the "
            "layout of a matrix is cases x time. For one sequence, pass [X].")


def table_of(item: Any, channels_first: Optional[bool]) -> Table:
    if is_table(item):
        item = item.transpose() if channels_first else item
        return Table(item, names_of(item))
    if np.isscalar(item):
        raise ValueError("it is one number. Reshape your data: X is a list of sequences, also when "
                         "there is only one")
    values = numbers_of(item)
    return Table(values.T if channels_first and values.ndim == 2 else values)


def check_time_comes_first(tables: Sequence[Table]) -> None:
    """Sequences of channels x time would train a poor model, and nothing else would tell."""
    shapes = {np.shape(table.values) for table in tables}
    if {len(shape) for shape in shapes} != {2}:
        return
    rows, columns = {shape[0] for shape in shapes}, {shape[1] for shape in shapes}
    if len(rows) == 1 and (len(columns) > 1 or min(columns) > min(rows)):
        found = f"the sequences have {min(rows)} frames and {min(columns)}"
        advice = "Set channels_first=True if they are channels x time"
        if len(columns) > 1:
            raise ValueError(f"{found} to {max(columns)} channels. {advice}; otherwise all need "
                             "the same channels.")
        raise ValueError(f"{found} channels. {advice}, or channels_first=False if that is right.")
