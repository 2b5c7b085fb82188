"""pandas' values as plain parts, and back. Imported only once such a value turns up."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd


def taken_apart(value: Any) -> list[Any] | None:
    """The name of a builder and its arguments."""
    if isinstance(value, pd.DataFrame):
        columns = [_column(value.iloc[:, at]) for at in range(value.shape[1])]
        return ["frame", columns, value.index, value.columns]
    if isinstance(value, pd.Series):
        return ["series", _column(value), value.index, value.name]
    if isinstance(value, pd.MultiIndex):
        return ["levels", [value.get_level_values(at) for at in range(value.nlevels)]]
    if isinstance(value, pd.Index):
        frequency = value.freqstr if isinstance(value, pd.DatetimeIndex) else None
        return ["index", _column(value), value.name, isinstance(value, pd.RangeIndex), frequency]
    if isinstance(value, pd.api.extensions.ExtensionArray):
        return ["array", _column(value)]
    if isinstance(value, pd.Interval):
        return ["interval", value.left, value.right, value.closed]
    if isinstance(value, pd.Period):
        return ["period", value.ordinal, value.freqstr]
    if value is pd.NA or value is pd.NaT:
        return ["missing", value is pd.NA]
    if isinstance(value, pd.Timestamp):
        return ["timestamp", value.isoformat()]
    return ["timedelta", value.asm8] if isinstance(value, pd.Timedelta) else None


def _column(values: Any) -> list[Any]:
    dtype = values.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        return [pd.Categorical(values).codes, dtype.categories, dtype.ordered]
    return [np.asarray(values, None if isinstance(dtype, np.dtype) else object), str(dtype)]


def _values(column: list[Any]) -> Any:
    if len(column) == 3:
        return pd.Series(pd.Categorical.from_codes(*column))
    dtype = pd.api.types.pandas_dtype(str(column[1]))
    # A few bytes must not be able to ask for gigabytes, here or below.
    if type(column[0]) not in (list, np.ndarray) or (isinstance(dtype, np.dtype) and dtype.itemsize > 32):
        raise ValueError("not a column")
    return pd.Series(column[0], dtype=dtype)


def _frame(columns: list[Any], index: Any, names: Any) -> Any:
    values = dict(enumerate(map(_values, columns)))
    if any(len(column) != len(index) for column in values.values()):
        raise ValueError("not a table")
    frame = pd.DataFrame(values, index=range(len(index)))
    return frame.set_axis(index).set_axis(names, axis=1)


def _index(column: list[Any], name: Any, is_range: bool, frequency: str | None) -> Any:
    values = _values(column)
    if is_range:
        start, second = [*values[:2], 0, 0][:2]
        step = second - start if len(values) > 1 else 1
        return pd.RangeIndex(start, start + step * len(values), step, name=name)
    index = pd.Index(values, dtype=values.dtype).rename(name)
    return pd.DatetimeIndex(index, freq=frequency) if frequency else index


def _series(column: list[Any], index: Any, name: Any) -> Any:
    series = _values(column).set_axis(index)
    series.name = name
    return series


BUILDERS: dict[str, Callable[..., Any]] = {
    "frame": _frame,
    "series": _series,
    "levels": pd.MultiIndex.from_arrays,
    "index": _index,
    "array": lambda column: _values(column).array,
    "interval": pd.Interval,
    "period": lambda ordinal, frequency: pd.Period(ordinal=ordinal, freq=frequency),
    "missing": lambda is_na: pd.NA if is_na else pd.NaT,
    "timestamp": pd.Timestamp,
    "timedelta": pd.Timedelta,
}
