"""Making the columns of a table, and turning them back into plain values."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from crawlgraph.store.links import Mask


def nullable_int(values: NDArray[Any], known: Mask | None = None) -> pd.arrays.IntegerArray:
    """Return a column of whole numbers that is empty where they are NaN or not `known`."""
    missing = np.isnan(values) if known is None else ~known
    return pd.arrays.IntegerArray(np.where(missing, 0, values).astype(np.int64), missing)


def nullable_bool(values: Mask, known: Mask) -> pd.arrays.BooleanArray:
    """Return a column of true and false that is empty where it is not `known`."""
    return pd.arrays.BooleanArray(values & known, ~known)


def emptied(table: pd.DataFrame, columns: Iterable[str]) -> pd.DataFrame:
    """Return the table with every cell of these columns unknown."""
    kinds = {name: "Int64" for name in columns if table[name].dtype.kind == "i"}
    table = table.astype(kinds)
    return table.assign(**{name: table[name].iloc[:0].reindex(table.index) for name in columns})


def first_of(cases: Iterable[tuple[Mask, Any]], count: int) -> NDArray[np.object_]:
    """Return, for each of `count` rows, the value of the first case whose mask holds, or None."""
    chosen = np.full(count, None, object)
    for mask, value in reversed(list(cases)):
        chosen[mask] = value[mask] if isinstance(value, np.ndarray) else value
    return chosen


def plain_values(column: "pd.Series[Any]") -> list[Any]:
    """Return the column as Python's own values, with None for what is unknown."""
    return column.to_numpy(object, na_value=None).tolist()  # type: ignore[call-overload]


def as_dicts(table: pd.DataFrame) -> Iterator[dict[str, Any]]:
    """Return the rows as dicts of Python's own values, with None for what is unknown."""
    columns = [plain_values(table[name]) for name in table]
    names = list(table.columns)
    return (dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True))


def json_ready(value: Any) -> Any:
    """Return the value as JSON has it: no numpy types, no NaN, and 12 significant digits."""
    if isinstance(value, dict):
        return {key: json_ready(member) for key, member in value.items()}
    if isinstance(value, list):
        return list(map(json_ready, value))
    if isinstance(value, float):
        return None if np.isnan(value) else float(f"{value:.12g}")
    return value.item() if isinstance(value, np.generic) else value


def mask_by_value(values: NDArray[np.object_], test: Callable[[Any], object]) -> Mask:
    """Return where the test holds, running it once for each distinct value. None fails it."""
    code, distinct = pd.factorize(values)
    return np.array([*(bool(test(it)) for it in distinct), False])[code]
