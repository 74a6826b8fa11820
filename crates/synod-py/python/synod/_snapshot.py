"""A result as plain data, which is what a pickle holds."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from . import _native
from ._inputs import Path
from ._progress import Runner
from .errors import SynodError

_MODEL_FILE = "model.synod"
_View = TypeVar("_View")


@dataclass(frozen=True)
class Snapshot:
    """Every view of an outcome, with the same methods. Stored pickles name this class and its fields."""

    reading_notes: list[str]
    json_text: str
    summary_text: str
    table_rows: list[tuple[str, list[list[str]]]]
    # A view that failed holds its error, which is raised when the view is asked for.
    figure: str | SynodError | None
    html: str | SynodError
    saved: tuple[list[tuple[str, bytes | None]], list[str]] | SynodError

    @classmethod
    def of(cls, outcome: _native.Outcome, runner: Runner) -> Snapshot:
        """Makes every view now, which includes fitting any model."""
        return cls(
            outcome.reading_notes,
            outcome.json(),
            outcome.summary(),
            outcome.tables(),
            _attempt(outcome.svg, runner),
            _attempt(outcome.report, runner),
            _attempt(outcome.files, runner),
        )

    def json(self) -> str:
        return self.json_text

    def summary(self) -> str:
        return self.summary_text

    def tables(self) -> list[tuple[str, list[list[str]]]]:
        return self.table_rows

    def model(self, runner: Runner) -> tuple[_native.Model, list[str]]:
        files, notes = _made(self.saved)
        return _native.Model(("the pickled model", dict(files)[_MODEL_FILE] or b"")), notes

    def report(self, runner: Runner) -> str:
        return _made(self.html)

    def svg(self, runner: Runner) -> str | None:
        return _made(self.figure)

    def save(self, runner: Runner, folder: Path) -> tuple[list[str], list[str]]:
        files, notes = _made(self.saved)
        return notes, _native.save_files(runner, folder, files)


def _attempt(make: Callable[[Runner], _View], runner: Runner) -> _View | SynodError:
    try:
        return make(runner)
    except SynodError as error:
        return error


def _made(view: _View | SynodError) -> _View:
    if isinstance(view, SynodError):
        raise view
    return view
