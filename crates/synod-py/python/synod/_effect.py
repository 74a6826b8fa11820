"""The effect of an exposure on an outcome."""

from __future__ import annotations

from typing import TYPE_CHECKING

from . import _native
from ._graphs import Graph, graph_file, knowledge
from ._inputs import Names, SavedAs, Settings, Table, keywords, table_input
from ._progress import Runner
from ._results import _Reported

if TYPE_CHECKING:
    import pandas
    from typing_extensions import Unpack


class Effect(_Reported):
    """An estimated effect. The answer is in `["estimate"]`, `["low"]` and `["high"]`."""

    @property
    def adjustment_sets(self) -> pandas.DataFrame:
        """Each list of `variables` that was adjusted for, with its share and the estimate under it."""
        import pandas

        return pandas.DataFrame(self["adjustment_sets"], columns=["variables", "share", "estimate", "low", "high"])

    @property
    def levels(self) -> pandas.DataFrame:
        """The effect of each other state of the exposure, or its dose-response curve."""
        import pandas

        return pandas.DataFrame(self["levels"], columns=["value", "estimate", "low", "high"])


def effect(
    table: Table,
    exposure: str,
    outcome: str,
    *,
    from_: object = None,
    to: object = None,
    event: object = None,
    graph: Graph | None = None,
    seed: int | None = None,
    study: Settings | None = None,
    require: Graph | None = None,
    forbid: Graph | None = None,
    ignore: Names = (),
    threads: int | None = None,
    quiet: bool = False,
    **saved_as: Unpack[SavedAs],
) -> Effect:
    """By how much `outcome` would change if `exposure` were set from the value `from_` to the value `to`.

    That is a difference of means, or of the risk of the state `event`. Without a `graph`, the interval also holds the
    doubt about which graph is true; `tiers` in the `study` lessen it.
    """
    labels = {"exposure": exposure, "outcome": outcome, "from": from_, "to": to, "event": event}
    options = keywords(seed=seed, **{key: str(label) for key, label in labels.items() if label is not None})
    given = table_input(table, knowledge(study, require, forbid), ignore, saved_as)
    with Runner(threads, quiet) as runner:
        estimated = _native.effect(runner, None if graph is None else graph_file(graph), given, options)
    return Effect(estimated, runner)
