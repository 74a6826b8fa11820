"""From the forms in which a graph is given to what the engine reads."""

from __future__ import annotations

import csv
import io
import json
import os
from collections.abc import Iterable
from typing import Any, TypeAlias

from . import _native
from ._inputs import Content, Frame, Knowledge, Path, Settings, settings_file
from ._model import Model
from ._result import Result

Graph: TypeAlias = Path | Model | Result | Frame | Iterable[tuple[object, object]]

_FORMS = "a graph is a path, a model string, a model, a result, a frame or a list of (from, to) pairs"


def graph_file(graph: Graph, name: str = "the edges") -> Content:
    """The file that the command would be given. Errors call a frame or a list by `name`."""
    if isinstance(graph, Model):
        return "the model", graph._native.stored()
    if isinstance(graph, Result):
        return "the result", json.dumps(graph.to_dict()).encode()
    if isinstance(graph, str) and graph.startswith("[") and not os.path.exists(graph):
        return "the model string", graph.encode()
    if isinstance(graph, str | os.PathLike):
        return _native.read(graph)
    return name, _as_csv(graph).encode()


def knowledge(study: Settings | None, require: Graph | None, forbid: Graph | None) -> Knowledge:
    """The study with the lists of arcs that add to it."""
    return Knowledge(
        None if study is None else settings_file("the study", study),
        None if require is None else graph_file(require, "`require`"),
        None if forbid is None else graph_file(forbid, "`forbid`"),
    )


def _as_csv(edges: Any) -> str:  # noqa: ANN401
    if hasattr(edges, "to_csv"):
        # The index of an adjacency matrix names its rows.
        return str(edges.to_csv(index=not {"from", "to"} <= set(getattr(edges, "columns", ()))))
    if hasattr(edges, "write_csv"):
        return str(edges.write_csv())
    if not isinstance(edges, Iterable):
        raise TypeError(f"{_FORMS}, and not a {type(edges).__name__}")
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_ALL)
    writer.writerow(["from", "to"])
    for pair in edges:
        if not isinstance(pair, tuple | list) or len(pair) != 2:
            raise TypeError(f"{_FORMS}, and {pair!r} is no such pair")
        writer.writerow([str(end) for end in pair])
    return text.getvalue()
