"""A model or a graph in another format."""

from __future__ import annotations

from typing import Literal

from . import _native
from ._graphs import Graph, graph_file
from ._inputs import Path, keywords
from ._progress import Runner


def convert(
    graph: Graph,
    path: Path,
    *,
    as_: Literal["bnlearn-arcs", "dagitty"] | None = None,
    per_cluster: bool = False,
    quiet: bool = False,
) -> list[str]:
    """Writes a model or a graph in the format that the extension of `path` names. Returns the paths written.

    `as_` writes the graph alone, as dagitty's text or as bnlearn's list of arcs. `per_cluster` writes each school of
    a multinet to a file of its own.
    """
    options = keywords(per_cluster=bool(per_cluster), **{"as": as_})
    with Runner(quiet=quiet) as runner:
        written, notes = _native.convert(runner, graph_file(graph), path, options)
    runner.notes(notes)
    return written
