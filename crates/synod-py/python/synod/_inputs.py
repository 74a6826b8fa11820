"""From frames, dicts and paths to what the engine reads. All of it can be pickled."""

from __future__ import annotations

import contextlib
import json
import numbers
import os
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, Protocol, TypedDict, runtime_checkable

from . import _native
from .errors import InputError, ReadError


class Frame(Protocol):
    """A pandas or polars frame, or anything else that offers itself to Arrow."""

    def __arrow_c_stream__(self, requested_schema: object = None) -> object: ...


@runtime_checkable
class HasDict(Protocol):
    """An earlier result, which can serve as a prior."""

    def to_dict(self) -> dict[str, Any]: ...


class SavedAs(TypedDict, total=False):
    """How a table's file was saved, where that is not to be guessed."""

    separator: str
    decimal: str
    encoding: str
    header_line: int
    sheet: str


Path = str | os.PathLike[str]
Table = Frame | Path
Settings = Mapping[str, Any] | Path
Names = str | Iterable[str] | None
Content = tuple[str, bytes]


class Column(NamedTuple):
    """One column of a frame: its distinct texts, each row's place among them, and what its dtype says."""

    name: str
    texts: list[str]
    codes: bytes
    levels: list[str]
    is_ordered: bool
    holds_numbers: bool


_COLUMN_KEYWORDS = {"expert", "item", "target", "variable"}


class Knowledge(NamedTuple):
    """The study file, and the lists of arcs that add to it."""

    study: Content | None
    require: Content | None
    forbid: Content | None


class Reading:
    """The study, and how a table's file was saved."""

    def __init__(
        self,
        study: Settings | Knowledge | None = None,
        ignore: Names = (),
        separator: str | None = None,
        decimal: str | None = None,
        encoding: str | None = None,
        header_line: int | None = None,
        sheet: str | None = None,
        **unknown: object,
    ) -> None:
        if unknown:
            raise TypeError(f"unexpected keyword `{next(iter(unknown))}`; help() on the function lists its keywords")
        separator = separator and {"tab": "\t", "space": " "}.get(separator, separator)
        if separator is not None and not (len(separator) == 1 and separator.isascii()):
            raise InputError("as `separator`, give one ASCII character, `space` or `tab`")
        if decimal not in (None, "point", "comma"):
            raise InputError("as `decimal`, give `point` or `comma`")
        if not isinstance(study, Knowledge):
            study = Knowledge(None if study is None else settings_file("the study", study), None, None)
        self.knowledge = study
        self.ignore = names(ignore)
        self.separator = None if separator is None else ord(separator)
        self.decimal_comma = None if decimal is None else decimal == "comma"
        self.encoding = encoding
        self.header_line = None if header_line is None else whole_number("header_line", header_line, 0)
        self.sheet = sheet


class TableInput(NamedTuple):
    """A table with all that goes with it, as every command on one table hands it to the engine."""

    table: Content | list[Column]
    reading: Reading
    prior: Content | None


def table_input(
    given: Table,
    study: Settings | Knowledge | None,
    ignore: Names,
    saved_as: SavedAs,
    prior: Settings | HasDict | None = None,
) -> TableInput:
    """Reads the files among the arguments, so that the result can be sent to another machine."""
    content = table(given)
    reading = Reading(study, ignore, **saved_as)
    return TableInput(content, reading, None if prior is None else settings_file("the beliefs", prior))


def names(given: Names) -> list[str]:
    """One name or several, as a list. A frame's columns may be named by numbers."""
    if given is None:
        return []
    return [str(name) for name in (given if isinstance(given, Iterable) and not isinstance(given, str) else [given])]


def whole_number(keyword: str, value: object, least: int, most: int = 2**64 - 1) -> int:
    """The value, if it is a whole number within the bounds."""
    if not isinstance(value, numbers.Integral) or not least <= int(value) <= most:
        raise InputError(f"`{keyword}` is {value!r}; give a whole number from {least} to {most}")
    return int(value)


def keywords(**options: object) -> str:
    """The options that are set, as JSON."""
    given = {key: _plain(value) for key, value in options.items() if value is not None}
    for key, value in given.items():
        if key in _COLUMN_KEYWORDS:
            given[key] = str(value)
        elif isinstance(value, float) and value.is_integer():
            given[key] = int(value)
        try:
            json.dumps(value, allow_nan=False)
        except (TypeError, ValueError):
            raise InputError(f"invalid value {value!r} for `{key}`") from None
    return json.dumps(given)


def settings_file(name: str, given: Settings | HasDict) -> Content:
    """A study or belief file, from its path or from a dict of the same shape."""
    if isinstance(given, HasDict):
        given = given.to_dict()
    if not isinstance(given, Mapping):
        return _native.read(given)
    if "version" in given and "settings" in given:
        return name, json.dumps(given).encode()
    return name, "\n".join(_entries(given)).encode()


def table(given: Table) -> Content | list[Column]:
    """A file's content, or a frame's columns."""
    if isinstance(given, str | os.PathLike):
        return _native.read(given)
    import pyarrow as pa

    is_one_column = len(getattr(given, "shape", ())) == 1
    if not (hasattr(given, "__arrow_c_stream__") or hasattr(given, "iloc")) or is_one_column:
        advice = "; call .collect() on it" if hasattr(given, "collect") else ""
        raise TypeError(f"a table is a pandas or polars frame, or a path, and not a {type(given).__name__}{advice}")
    try:
        columns = _columns_of_pandas(given) if hasattr(given, "iloc") else _columns_of_arrow(pa.table(given))
    except pa.ArrowException as cause:
        raise ReadError(f"the frame: Arrow cannot take it ({cause}); give numbers or text") from None
    if not columns:
        raise ReadError("the frame: it has no columns")
    return columns


def values_by_text(series: Any) -> dict[str, object]:  # noqa: ANN401
    """The distinct values of a pandas column, by the text that stands for each in a result."""
    distinct = series.dropna().unique()
    return {value if isinstance(value, str) else str(value).removesuffix(".0"): value for value in distinct}


def _columns_of_arrow(arrow: Any) -> list[Column]:  # noqa: ANN401
    # The row labels of a pandas frame that went through Arrow are no variable.
    columns = zip(arrow.column_names, arrow.columns, strict=True)
    return [_encoded(name, values) for name, values in columns if not name.startswith("__index_level_")]


def _columns_of_pandas(frame: Any) -> list[Column]:  # noqa: ANN401
    import pyarrow as pa

    # An index with a name holds data, such as who rated.
    named = [name for name in frame.index.names if name is not None and name not in frame.columns]
    frame = frame.reset_index(named) if named else frame
    columns = []
    for name, series in frame.items():
        if series.dtype == "category":
            codes = pa.array(series.cat.codes, mask=series.isna().to_numpy())
            levels = _as_arrow(series.cat.categories.to_series())
            values = pa.DictionaryArray.from_arrays(codes, levels, ordered=series.cat.ordered)
            columns.append(_encoded(str(name), values, has_levels=True))
        else:
            columns.append(_encoded(str(name), _as_arrow(series)))
    return columns


def _as_arrow(series: Any) -> Any:  # noqa: ANN401
    """Numbers, truth values and text cross as they are, and all else as the text that `to_csv` writes."""
    import pyarrow as pa
    from pandas.api.types import infer_dtype

    kind = infer_dtype(series)
    is_nested = kind == "mixed" and any(isinstance(value, list | dict) for value in series)
    if is_nested or kind in ("integer", "floating", "mixed-integer-float", "boolean", "string", "unknown-array"):
        with contextlib.suppress(pa.ArrowException, OverflowError):
            values = pa.array(series, from_pandas=True)
            return values.combine_chunks() if isinstance(values, pa.ChunkedArray) else values
    return pa.array(series.astype(str).to_numpy(object), pa.string(), mask=series.isna().to_numpy())


def _encoded(name: str, values: Any, has_levels: bool = False) -> Column:  # noqa: ANN401
    import pyarrow as pa
    import pyarrow.compute as pc

    values = values.combine_chunks() if isinstance(values, pa.ChunkedArray) else values
    try:
        values = values if pa.types.is_dictionary(values.type) else values.dictionary_encode()
        distinct = values.dictionary
        if pa.types.is_floating(distinct.type):
            distinct = pc.if_else(pc.is_nan(distinct), None, distinct)
        # Arrow spells numbers with the fewest digits that keep them, and Python spells the rest as in its CSV.
        is_number = pa.types.is_floating(distinct.type) or pa.types.is_integer(distinct.type)
        spelt = (distinct.cast(pa.string()) if is_number else distinct).to_pylist()
    except pa.ArrowException:
        raise ReadError(f"the frame: column `{name}` holds {values.type}; give numbers or text, or drop it") from None
    texts = ["" if text is None else str(text) for text in spelt]
    codes = values.indices.cast(pa.uint32()).fill_null(len(texts))
    return Column(
        name=name,
        texts=[*texts, ""],
        codes=codes.to_numpy().tobytes(),
        # Unless it is ordered, Arrow's dictionary may only follow the order of the rows.
        levels=texts if has_levels or values.type.ordered else [],
        is_ordered=values.type.ordered,
        holds_numbers=is_number or pa.types.is_decimal(distinct.type),
    )


def _plain(value: object) -> object:
    """Python's own form of a NumPy or pandas value."""
    return value.tolist() if hasattr(value, "tolist") else value


def _entries(given: Mapping[Any, object]) -> list[str]:
    return [f"{_toml(str(key))} = {_toml(value)}" for key, value in given.items() if value is not None]


def _toml(value: object) -> str:
    value = _plain(value)
    if isinstance(value, Mapping):
        return "{ " + ", ".join(_entries(value)) + " }"
    if isinstance(value, list | tuple | set):
        return "[" + ", ".join(map(_toml, value)) + "]"
    if isinstance(value, float):
        return repr(value)
    return json.dumps(value if isinstance(value, int) else str(value), ensure_ascii=False)
