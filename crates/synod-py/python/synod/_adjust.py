"""Adjustment sets, from a graph alone."""

from __future__ import annotations

from . import _native
from ._graphs import Graph, graph_file, knowledge
from ._inputs import Settings
from ._progress import Runner
from ._result import Result


class Adjustment(Result):
    """The sets of variables that remove confounding."""

    @property
    def minimal(self) -> list[list[str]]:
        """The valid sets from which nothing can be dropped. `[[]]` needs no adjustment; `[]` has no valid set."""
        return [list(variables) for variables in self["minimal"]]

    @property
    def optimal(self) -> list[str] | None:
        """The valid set that gives the most precise estimate, or None if no set is valid."""
        return None if self["optimal"] is None else list(self["optimal"])


def adjust(
    graph: Graph,
    *,
    exposure: str,
    outcome: str,
    study: Settings | None = None,
    require: Graph | None = None,
    forbid: Graph | None = None,
    quiet: bool = False,
) -> Adjustment:
    """Finds the variables to adjust for, to get the total effect of `exposure` on `outcome`.

    `graph` is a path, a model string such as "[A][B|A]", a model, or the result of `learn` or `posterior`.
    `study`, `require` and `forbid` may direct its undirected edges, and the study may add latent variables.
    """
    known = knowledge(study, require, forbid)
    with Runner(quiet=quiet) as runner:
        found = _native.adjust(runner, graph_file(graph), known, str(exposure), str(outcome))
    return Adjustment(found, runner)
