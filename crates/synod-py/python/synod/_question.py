"""From the arguments of a query to what the engine reads."""

from __future__ import annotations

import numbers
from collections.abc import Mapping
from typing import Any, NamedTuple

from .errors import InputError

Likelihoods = Mapping[str, Mapping[Any, float]]


class Question(NamedTuple):
    """A query, with all names and states as text."""

    variables: list[str]
    given: list[tuple[str, str]]
    interventions: list[tuple[str, str]]
    likelihoods: list[tuple[str, list[tuple[str, float]]]]
    kind: str
    binned: bool
    draws: int | None
    seed: int


def evidence(given: Mapping[str, object] | None) -> list[tuple[str, str]]:
    """The findings, without the gaps that a row of a frame may have."""
    findings = {} if given is None else given
    return [(str(name), str(state)) for name, state in findings.items() if not _is_gap(state)]


def interventions(do: Mapping[str, object] | None) -> list[tuple[str, str]]:
    """The values that are set. A gap is refused, as dropping it would answer another question."""
    if do is None:
        return []
    if not hasattr(do, "items"):
        raise TypeError('`do` takes a dict, as in query("relapse", do={"smoker": "no"})')
    for name, value in do.items():
        if _is_gap(value):
            raise InputError(f"`do` gives no value for `{name}`")
    return evidence(do)


def soft_evidence(likelihood: Likelihoods | None) -> list[tuple[str, list[tuple[str, float]]]]:
    """Each variable with the weights of its states."""
    listed = []
    for name, weights in ({} if likelihood is None else likelihood).items():
        if not hasattr(weights, "items") or not all(isinstance(weight, numbers.Real) for _, weight in weights.items()):
            raise InputError(f'the `likelihood` of `{name}` needs a number for each state, as in {{"yes": 9, "no": 1}}')
        listed.append((str(name), [(str(state), float(weight)) for state, weight in weights.items()]))
    return listed


def _is_gap(value: object) -> bool:
    return value is None or str(value) in ("nan", "<NA>") and not isinstance(value, str)
