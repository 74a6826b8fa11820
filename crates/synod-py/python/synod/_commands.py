"""The commands.

All take `threads`, which never changes a result, and `quiet`, which hides notes and progress. Those that read a
table take `study` and `ignore` and, for a file, `separator`, `decimal`, `encoding`, `header_line` and `sheet`.
`require` and `forbid` add arcs to the study: a file, a frame with `from` and `to`, or a list of such pairs.
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from concurrent.futures import Executor
from typing import TYPE_CHECKING, Any, Literal

from . import _inputs, _native
from ._graphs import Graph, graph_file, knowledge
from ._inputs import (
    HasDict,
    Names,
    Path,
    Reading,
    SavedAs,
    Settings,
    Table,
    keywords,
    settings_file,
    table_input,
    whole_number,
)
from ._model import Model, load
from ._progress import Runner
from ._results import Check, Learned, Neighbors, Panel, Posterior, Review
from ._shards import spread
from .errors import InputError

if TYPE_CHECKING:
    from typing_extensions import Unpack

_USUAL_SHARDS = 32


def demo(*, seed: int | None = None, threads: int | None = None, quiet: bool = False) -> Panel:
    """Analyses a simulated panel of archaeologists."""
    with Runner(threads, quiet) as runner:
        outcome = _native.demo(runner, keywords(seed=seed))
    return Panel(outcome, runner)


def panel(
    ratings: Table | list[Path] | None = None,
    *,
    expert: str = "expert",
    item: str | None = None,
    attribute: str | None = None,
    value: str | None = None,
    layout: str | None = None,
    repeats: str | None = None,
    networks: Mapping[str, Model | Path] | Iterable[Path] | Path | None = None,
    clusters: int | Literal["auto"] = "auto",
    method: str | None = None,
    min_ratings: int | None = None,
    target: str | None = None,
    covariates: Table | None = None,
    max_parents: int | None = None,
    pool: str | None = None,
    bootstrap: int | None = None,
    samples: int | None = None,
    representative: str | None = None,
    draws: int | None = None,
    study: Settings | None = None,
    require: Graph | None = None,
    forbid: Graph | None = None,
    ignore: Names = (),
    seed: int | None = None,
    threads: int | None = None,
    quiet: bool = False,
    **saved_as: Unpack[SavedAs],
) -> Panel:
    """Finds the schools of thought among experts, and their consensus.

    `ratings` has one row for each expert and item, or is the experts' files or their folder. `attribute` and
    `value` name the columns of the tidy form. In place of ratings, `networks` are models that the experts built:
    their files, their folder, or a dict from names to models.
    `layout` is "rows", "experts-in-columns" or "items-in-columns". Where an expert rated an item more than once,
    `repeats` keeps the "first", the "last" or "all", and the table `self_agreement` compares them.
    `target` is defined by the other attributes, and `covariates` has facts about the experts, one row each.
    """
    if (attribute is None) != (value is None):
        raise InputError("give both `attribute` and `value`, or neither")
    options = keywords(
        expert=expert,
        item=item,
        tidy=attribute and [attribute, value],
        layout=layout,
        repeats=repeats,
        clusters=None if clusters == "auto" else clusters,
        method=method,
        min_ratings=min_ratings,
        target=target,
        max_parents=max_parents,
        pool=pool,
        bootstrap=bootstrap,
        samples=samples,
        representative=representative,
        draws=draws,
        seed=seed,
    )
    opinions: Any
    if networks is not None and ratings is None:
        opinions = _named(networks)
    elif networks is not None or ratings is None:
        raise InputError("give either ratings or `networks`")
    elif isinstance(ratings, str | os.PathLike | list | tuple):
        opinions = _paths(ratings)
    else:
        opinions = _inputs.table(ratings)
    facts = None if covariates is None else _inputs.table(covariates)
    with Runner(threads, quiet) as runner:
        outcome = _native.panel(
            runner, opinions, Reading(knowledge(study, require, forbid), ignore, **saved_as), facts, options
        )
    return Panel(outcome, runner)


def learn(
    table: Table,
    *,
    method: str | None = None,
    target: str | None = None,
    score: str | None = None,
    ess: float | None = None,
    test: str | None = None,
    alpha: float | None = None,
    max_conditioning: int | None = None,
    min_rows_per_cell: float | None = None,
    max_parents: int | None = None,
    bins: int | None = None,
    restrict: str | None = None,
    maximize: str | None = None,
    prior: Settings | HasDict | None = None,
    temper: float | None = None,
    reference: Literal["sparse", "uniform"] | None = None,
    bootstrap: int | None = None,
    threshold: float | Literal["auto"] | None = None,
    subsample: float | None = None,
    executor: Executor | None = None,
    shards: int = _USUAL_SHARDS,
    study: Settings | None = None,
    require: Graph | None = None,
    forbid: Graph | None = None,
    ignore: Names = (),
    seed: int | None = None,
    threads: int | None = None,
    quiet: bool = False,
    **saved_as: Unpack[SavedAs],
) -> Learned:
    """Learns which columns depend directly on which.

    `require` and `forbid` are arcs: a file, a frame with the columns `from` and `to`, or a list of such pairs.
    `method` is auto, rhpc, pc, gtt, hc, tabu, mmhc, h2pc or rsmax2. `bootstrap` resamples give each edge a
    confidence, and `target` gets its Markov blanket and a cross-validation. `prior` is a belief file, a dict
    or an earlier result. `reference` is the prior wherever that is silent: by default the file's own, or else sparse
    for auto and uniform for other methods. For a file, `separator`, `decimal`, `encoding`, `header_line` and `sheet`
    overrule guesses.

    An `executor`, such as Dask's `client.get_executor()`, runs the bootstrap as `shards` tasks of `threads`
    threads each, one by default. The result is the same as without it.
    """
    options = keywords(
        method=method,
        target=target,
        score=score,
        ess=ess,
        test=test,
        alpha=alpha,
        max_conditioning=max_conditioning,
        min_rows_per_cell=min_rows_per_cell,
        max_parents=max_parents,
        bins=bins,
        restrict=restrict,
        maximize=maximize,
        temper=temper,
        reference=reference,
        bootstrap=bootstrap,
        threshold=threshold,
        subsample=subsample,
        seed=seed,
    )
    given = table_input(table, knowledge(study, require, forbid), ignore, saved_as, prior)
    with Runner(threads, quiet) as runner:
        if executor is None:
            outcome = _native.learn(runner, given, options)
        elif bootstrap is None:
            raise InputError("an executor spreads a bootstrap; add bootstrap=200")
        else:
            tasks = min(whole_number("shards", shards, 1), whole_number("bootstrap", bootstrap, 1))
            outcome = spread(executor, given, options, tasks, runner)
    return Learned(outcome, runner)


def neighbors(
    table: Table,
    variable: str,
    *,
    method: str | None = None,
    depth: int | None = None,
    test: str | None = None,
    alpha: float | None = None,
    max_conditioning: int | None = None,
    min_rows_per_cell: float | None = None,
    bins: int | None = None,
    study: Settings | None = None,
    require: Graph | None = None,
    forbid: Graph | None = None,
    ignore: Names = (),
    seed: int | None = None,
    threads: int | None = None,
    quiet: bool = False,
    **saved_as: Unpack[SavedAs],
) -> Neighbors:
    """Finds what one variable depends on directly, and so on for `depth` steps.

    `method` is hpc, hpc-fdr, inter-iapc, mmpc, getpc or hiton. Nothing is random, so `seed` has no effect.
    """
    options = keywords(
        variable=str(variable),
        method=method,
        depth=depth,
        test=test,
        alpha=alpha,
        max_conditioning=max_conditioning,
        min_rows_per_cell=min_rows_per_cell,
        bins=bins,
    )
    with Runner(threads, quiet) as runner:
        outcome = _native.neighbors(
            runner, table_input(table, knowledge(study, require, forbid), ignore, saved_as), options
        )
    return Neighbors(outcome, runner)


def check(
    graph: Graph,
    table: Table,
    *,
    test: str | None = None,
    alpha: float | None = None,
    study: Settings | None = None,
    require: Graph | None = None,
    forbid: Graph | None = None,
    ignore: Names = (),
    threads: int | None = None,
    quiet: bool = False,
    **saved_as: Unpack[SavedAs],
) -> Check:
    """Finds the independences that a graph implies and the table contradicts.

    `graph` is a path, a model string such as "[A][B|A]", a model, or the result of `learn` or `posterior`.
    It may also be a frame or a list of (from, to) pairs. `alpha` is the chance of any false alarm among all tests,
    0.05 by default.
    """
    given = table_input(table, knowledge(study, require, forbid), ignore, saved_as)
    with Runner(threads, quiet) as runner:
        outcome = _native.check(runner, graph_file(graph), given, keywords(test=test, alpha=alpha))
    return Check(outcome, runner)


def posterior(
    table: Table,
    *,
    prior: Settings | HasDict | None = None,
    temper: float | None = None,
    reference: Literal["sparse", "uniform"] | None = None,
    score: str | None = None,
    ess: float | None = None,
    sampler: str | None = None,
    steps: int | None = None,
    max_parents: int | None = None,
    bins: int | None = None,
    study: Settings | None = None,
    require: Graph | None = None,
    forbid: Graph | None = None,
    ignore: Names = (),
    seed: int | None = None,
    threads: int | None = None,
    quiet: bool = False,
    **saved_as: Unpack[SavedAs],
) -> Posterior:
    """Gives the probability of each arc, and of each feature of the `prior`, over all graphs.

    `prior` is a belief file or a dict. `reference` is the prior wherever that is silent: by default the file's own, or
    else uniform, and sparse past 50 variables. `sampler` is auto, exact or mcmc.
    """
    options = keywords(
        temper=temper,
        reference=reference,
        score=score,
        ess=ess,
        sampler=sampler,
        steps=steps,
        max_parents=max_parents,
        bins=bins,
        seed=seed,
    )
    with Runner(threads, quiet) as runner:
        outcome = _native.posterior(
            runner, table_input(table, knowledge(study, require, forbid), ignore, saved_as, prior), options
        )
    return Posterior(outcome, runner)


def review_prior(
    prior: Settings,
    *,
    table: Table | None = None,
    temper: float | None = None,
    reference: Literal["sparse", "uniform"] | None = None,
    samples: int | None = None,
    study: Settings | None = None,
    require: Graph | None = None,
    forbid: Graph | None = None,
    ignore: Names = (),
    seed: int | None = None,
    threads: int | None = None,
    quiet: bool = False,
    **saved_as: Unpack[SavedAs],
) -> Review:
    """Shows what a belief file or dict amounts to. The variables are its own, or the columns of `table`.

    `reference` is the prior wherever the beliefs are silent: by default the file's own, or else uniform.
    """
    columns = None if table is None else _inputs.table(table)
    options = keywords(temper=temper, reference=reference, samples=samples, seed=seed)
    with Runner(threads, quiet) as runner:
        outcome = _native.review_prior(
            runner,
            columns,
            Reading(knowledge(study, require, forbid), ignore, **saved_as),
            settings_file("the beliefs", prior),
            options,
        )
    return Review(outcome, runner)


def _paths(places: Path | Iterable[Path]) -> list[str]:
    listed = [places] if isinstance(places, str | os.PathLike) else list(places)
    if not all(isinstance(place, str | os.PathLike) for place in listed):
        raise TypeError("a list holds paths; give frames as one, with a column for the expert, and models as a dict")
    return [os.fspath(place) for place in listed]


def _named(networks: Mapping[str, Model | Path] | Iterable[Path] | Path) -> list[tuple[str, _native.Model]]:
    if not isinstance(networks, Mapping):
        return _native.named_models(Runner(quiet=True), _paths(networks))
    named = []
    for expert, network in networks.items():
        # A result stands for its model.
        model = load(network) if isinstance(network, str | os.PathLike) else getattr(network, "model", network)
        named.append((str(expert), model._native))
    return named
