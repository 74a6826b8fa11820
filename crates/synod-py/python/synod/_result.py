"""What every result can do."""

from __future__ import annotations

import html
import json
from collections.abc import Iterator, KeysView
from functools import cached_property
from typing import Any

from . import _native
from ._inputs import Path
from ._progress import Runner
from ._snapshot import Snapshot


class Result:
    """The result of a command. It prints as the command's summary, and `result[key]` reads its JSON."""

    def __init__(self, outcome: _native.Outcome, runner: Runner) -> None:
        self._outcome: _native.Outcome | Snapshot = outcome
        self._running = (runner.threads or None, runner.quiet)
        self._fitting_notes: list[str] = []
        runner.notes(self.notes)

    @cached_property
    def _json(self) -> dict[str, Any]:
        return self.to_dict()

    def to_dict(self) -> dict[str, Any]:
        """The object that the command prints with `--json`."""
        content: dict[str, Any] = json.loads(self._outcome.json())
        return content

    @property
    def notes(self) -> list[str]:
        """What you should know before trusting the result."""
        return [*self._outcome.reading_notes, *self._json.get("notes", []), *self._fitting_notes]

    def _add_fitting_notes(self, notes: list[str], runner: Runner) -> None:
        """A model is fitted only when it is asked for or saved, so its notes come late. Each is shown once."""
        new = [note for note in notes if not any(known.endswith(note) for known in self.notes)]
        self._fitting_notes += new
        runner.notes(new)

    def save(self, folder: Path) -> None:
        """Writes the files that the command writes with `-o`, in place of any earlier result in `folder`."""
        with Runner(*self._running) as runner:
            fitting_notes, folder_notes = self._outcome.save(runner, folder)
        self._add_fitting_notes(fitting_notes, runner)
        runner.notes(folder_notes)

    def to_svg(self) -> str | None:
        """The main figure, if the result has one."""
        with Runner(*self._running) as runner:
            return self._outcome.svg(runner)

    def __getitem__(self, key: str) -> Any:  # noqa: ANN401
        return self._json[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._json)

    def keys(self) -> KeysView[str]:
        """The keys of its JSON."""
        return self._json.keys()

    def __getstate__(self) -> dict[str, object]:
        """Leaves out the cached frames, so that a pickle does not depend on the version of pandas."""
        outcome = self._outcome
        if not isinstance(outcome, Snapshot):
            with Runner(*self._running) as runner:
                outcome = Snapshot.of(outcome, runner)
        return {"_outcome": outcome, "_running": self._running, "_fitting_notes": list(self._fitting_notes)}

    def __repr__(self) -> str:
        return self._outcome.summary()

    def _repr_svg_(self) -> str | None:
        return self.to_svg()

    def _repr_html_(self) -> str:
        figure = (
            (self.to_svg() or "").partition("?>")[2].replace("<svg ", '<svg style="max-width:100%;height:auto" ', 1)
        )
        return f"{figure}<pre>{html.escape(repr(self))}</pre>"
