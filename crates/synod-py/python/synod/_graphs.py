"""From the forms in which a graph is given to what the engine reads."""

from __future__ import annotations

import json
import os

from . import _native
from ._inputs import Content, Path
from ._model import Model
from ._result import Result

Graph = Path | Model | Result


def graph_file(graph: Graph) -> Content:
    """The file that the command would be given."""
    if isinstance(graph, Model):
        return "the model", graph._native.stored()
    if isinstance(graph, Result):
        return "the result", json.dumps(graph.to_dict()).encode()
    if not isinstance(graph, str | os.PathLike):
        raise TypeError(f"a graph is a path, a model string, a model or a result, and not a {type(graph).__name__}")
    if isinstance(graph, str) and graph.startswith("[") and not os.path.exists(graph):
        return "the model string", graph.encode()
    return _native.read(graph)
