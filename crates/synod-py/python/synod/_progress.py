"""Progress and notes, on standard error."""

from __future__ import annotations

import sys
import time
from collections.abc import Iterable

from ._inputs import whole_number

_PATIENCE_SECONDS = 1.0
_MOST_THREADS = 1024


class Runner:
    """How one call runs. As a context, it clears its line of progress at the end."""

    def __init__(self, threads: int | None = None, quiet: bool = False) -> None:
        self.threads = 0 if threads is None else whole_number("threads", threads, 1, _MOST_THREADS)
        self.quiet = quiet
        self._start = time.monotonic()
        self._stage = ("", self._start, 0)
        self._width = 0

    def __enter__(self) -> Runner:  # noqa: PYI034 - Self needs Python 3.11
        return self

    def __exit__(self, *_: object) -> None:
        if self._width:
            self._show("")
            print(end="\r", file=sys.stderr, flush=True)

    def report(self, stage: str, done: int, total: int | None) -> None:
        """Shows how far a stage has come, once the call has taken a while."""
        now = time.monotonic()
        if stage != self._stage[0]:
            self._stage = (stage, now, done)
        is_watched = "ipykernel" in sys.modules or sys.stderr.isatty()
        if self.quiet or not is_watched or now - self._start < _PATIENCE_SECONDS:
            return
        _, since, first = self._stage
        if total is not None and done > first:
            left = (now - since) * (total - done) / (done - first)
            stage += f" {done}/{total}, {left:.0f} s left"
        self._show(stage)

    def notes(self, notes: Iterable[str]) -> None:
        """Prints what the user should know."""
        for note in () if self.quiet else notes:
            print(f"note: {note}", file=sys.stderr)

    def _show(self, line: str) -> None:
        print("\r" + line.ljust(self._width), end="", file=sys.stderr, flush=True)
        self._width = len(line)
