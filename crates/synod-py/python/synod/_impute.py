"""Filling the gaps of a table."""

from __future__ import annotations

import io
import json
from typing import TYPE_CHECKING, Any

from . import _native
from ._graphs import Graph, knowledge
from ._inputs import Names, Path, SavedAs, Settings, Table, keywords, table_input, values_by_text
from ._model import Model, load
from ._progress import Runner

if TYPE_CHECKING:
    import pandas
    from typing_extensions import Unpack


def impute(
    table: Table,
    *,
    model: Model | Path | None = None,
    copies: int | None = None,
    seed: int | None = None,
    study: Settings | None = None,
    require: Graph | None = None,
    forbid: Graph | None = None,
    ignore: Names = (),
    threads: int | None = None,
    quiet: bool = False,
    **saved_as: Unpack[SavedAs],
) -> pandas.DataFrame:
    """The table with its gaps filled, from `model` or from a network that is learned from it.

    Each gap gets its best guess. For multiple imputation, `copies` draws so many tables, one below the other,
    with a last column `copy`. A pandas frame keeps its index and, where the new values allow, its dtypes.
    """
    import pandas

    loaded = model if model is None or isinstance(model, Model) else load(model)
    with Runner(threads, quiet) as runner:
        given = table_input(table, knowledge(study, require, forbid), ignore, saved_as)
        options = keywords(copies=copies, seed=seed)
        outcome = _native.impute(runner, None if loaded is None else loaded._native, given, options)
    result = json.loads(outcome.json())
    runner.notes(outcome.reading_notes + result["notes"])
    if not isinstance(table, pandas.DataFrame):
        separator, decimal = (";", ",") if result["decimal_comma"] else (",", ".")
        text = io.StringIO(outcome.summary())
        return pandas.read_csv(text, sep=separator, decimal=decimal, keep_default_na=False, na_values=[""])
    if copies is None:
        return _filled_frame(table, result, 0)
    last_column = result["columns"][-1]
    frames = [_filled_frame(table, result, copy).assign(**{last_column: copy + 1}) for copy in range(int(copies))]
    return pandas.concat(frames)


def _filled_frame(frame: pandas.DataFrame, result: dict[str, Any], copy: int) -> pandas.DataFrame:
    filled = frame.copy()
    for label in frame.columns:
        name = str(label).strip()
        if name in result["filled"]:
            place = result["columns"].index(name)
            texts = {row: result["rows"][copy * len(frame) + row][place] for row in result["filled"][name]}
            filled[label] = _filled_column(frame[label], texts).array
    return filled


def _filled_column(column: pandas.Series[Any], texts: dict[int, str]) -> pandas.Series[Any]:
    """The column with these texts in these rows, each as the column's own value if it has one that reads so."""
    import pandas

    known = values_by_text(column)
    has_numbers = pandas.api.types.is_numeric_dtype(column.dtype)
    values = column.to_numpy(dtype=object, copy=True)
    for row, text in texts.items():
        values[row] = known.get(text, text)
    filled = pandas.Series(values, dtype=object)
    if set(texts.values()) <= set(known):
        return filled.astype(column.dtype)
    try:
        return pandas.to_numeric(filled) if has_numbers else filled
    except ValueError:
        # A model that keeps only bins gives those.
        return filled
