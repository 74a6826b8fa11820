"""The results of the analyses."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ._model import Model
from ._progress import Runner
from ._result import Result

if TYPE_CHECKING:
    import networkx
    import pandas

_LABELS = {
    "a",
    "b",
    "cluster",
    "expert",
    "feature",
    "from",
    "head",
    "item",
    "label",
    "level",
    "rater",
    "sign",
    "state",
    "tail",
    "target",
    "to",
    "variable",
}
_REMARKS = {"confusions", "leaning"}
_TRUTHS = {"best", "directed", "outlier", "tie", "unreliable"}
_COUNTS = {"adjacent", "answers", "experts", "groups", "items", "ratings", "schools"}
_MATRICES = {"divergences", "together"}


class _Reported(Result):
    def report(self) -> str:
        """The text of `report.html`."""
        with Runner(*self._running) as runner:
            return self._outcome.report(runner)


class Review(_Reported):
    """What a belief file amounts to."""


class Check(_Reported):
    """Where the data contradict a graph."""

    @property
    def violations(self) -> pandas.DataFrame:
        """The pairs `x` and `y` that are dependent `given` a list of others, the worst first."""
        import pandas

        return pandas.DataFrame(self["violations"], columns=["x", "y", "given", "p", "adjusted_p", "ln_p"])


class Analysis(_Reported):
    """A result with a model, tables and a report."""

    @cached_property
    def model(self) -> Model:
        """The network or multinet, to query, predict or sample from."""
        with Runner(*self._running) as runner:
            fitted, notes = self._outcome.model(runner)
        self._add_fitting_notes(notes, runner)
        return Model(fitted)

    @cached_property
    def tables(self) -> dict[str, pandas.DataFrame]:
        """The tables that `save` writes as CSV, by name."""
        return {name: _frame(name, rows) for name, rows in self._outcome.tables()}


class Panel(Analysis):
    """The schools of thought in a panel, and their consensus."""

    @property
    def membership(self) -> pandas.DataFrame:
        """Each expert's school."""
        return self.tables["membership"]

    @property
    def labels(self) -> pandas.DataFrame:
        """One row for each item: its most probable labels, their probabilities and any ties."""
        return self.tables["labels"]

    @property
    def raters(self) -> pandas.DataFrame:
        """Each rater's accuracy with its interval, and whether they are no better than chance."""
        return self.tables["raters"]

    def to_networkx(self) -> networkx.DiGraph:
        """The arcs of all schools, each with the `clusters` that have it."""
        return self.model.to_networkx()


class Learned(Analysis):
    """A learned graph."""

    @property
    def edges(self) -> pandas.DataFrame:
        """The edges, with their `strength` and `sign`, and their `confidence` where it was measured."""
        return self.tables["edges"]

    def to_networkx(self) -> networkx.DiGraph:
        """The graph. An undirected edge is two arcs with `directed=False`."""
        return _graph(self["variables"], self["edges"])


class Posterior(Analysis):
    """The probability of each arc and feature."""

    @property
    def edges(self) -> pandas.DataFrame:
        """Every arc, with its `probability` and its `prior`."""
        return self.tables["arcs"].rename(columns={"tail": "from", "head": "to"})

    def to_networkx(self) -> networkx.DiGraph:
        """The pairs that are more likely joined than not. An undirected edge is two arcs."""
        return _graph(self["variables"], self["graph"])


class Neighbors(Result):
    """The graph around one variable."""

    @property
    def neighbors(self) -> list[str]:
        """The variable's parents and children."""
        return list(self["neighbors"])

    @property
    def edges(self) -> pandas.DataFrame:
        """The edges found."""
        import pandas

        return pandas.DataFrame(self["edges"], columns=["from", "to", "directed"])

    def to_networkx(self) -> networkx.DiGraph:
        """The graph. An undirected edge is two arcs with `directed=False`."""
        return _graph(self["variables"], self["edges"])


def _graph(variables: list[str], edges: Iterable[Mapping[str, Any]]) -> networkx.DiGraph:
    import networkx

    graph = networkx.DiGraph()
    graph.add_nodes_from(variables)
    turned = {"forward": "backward", "backward": "forward"}
    for edge in edges:
        facts = {key: value for key, value in edge.items() if key not in ("from", "to")}
        graph.add_edge(edge["from"], edge["to"], **facts)
        if not edge["directed"]:
            graph.add_edge(edge["to"], edge["from"], **{turned.get(key, key): value for key, value in facts.items()})
    return graph


def _frame(name: str, rows: list[list[str]]) -> pandas.DataFrame:
    """Names and states stay text, even where they look like numbers."""
    import pandas

    def typed(place: int, title: str) -> list[Any]:
        cells = [row[place] for row in rows[1:]]
        kind = "" if name in _MATRICES and place > 0 else title
        if name == "labels":
            # The item and its labels come first, then as many probabilities, and last the ties.
            is_probability = len(rows[0]) // 2 <= place < len(rows[0]) - 1
            return [float(cell or "nan") if is_probability else cell or None for cell in cells]
        if kind in _LABELS:
            return cells
        if kind in _REMARKS:
            return [cell or None for cell in cells]
        if kind in _TRUTHS:
            return [cell == "true" for cell in cells]
        return [int(cell) if cell.isdigit() and kind in _COUNTS else float(cell or "nan") for cell in cells]

    frame = pandas.DataFrame(
        {place: typed(place, title) for place, title in enumerate(rows[0])}, dtype=None if rows[1:] else object
    )
    return frame.set_axis(rows[0], axis="columns")
