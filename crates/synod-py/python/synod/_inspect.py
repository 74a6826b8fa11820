"""How the columns of a table are read."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from . import _native
from ._inputs import Names, Path, SavedAs, Settings, Table, table_input
from ._progress import Runner
from ._result import Result
from .errors import InputError

if TYPE_CHECKING:
    import pandas
    from typing_extensions import Unpack


class Inspection(Result):
    """A table as Synod sees it."""

    @property
    def columns(self) -> pandas.DataFrame:
        """A row for each column, by name: its type, its gaps, and its states or its range."""
        import pandas

        return pandas.DataFrame(self["columns"]).set_index("name")


def inspect(
    table: Table,
    *,
    write_study: Path | None = None,
    study: Settings | None = None,
    ignore: Names = (),
    quiet: bool = False,
    **saved_as: Unpack[SavedAs],
) -> Inspection:
    """Shows how each column is read. `write_study` saves that as a study file to start from."""
    given = table_input(table, study, ignore, saved_as)
    if write_study is not None and os.path.exists(write_study):
        for source in (table, study):
            if isinstance(source, str | os.PathLike) and os.path.samefile(source, write_study):
                raise InputError(f"the study would replace the input {source}; give `write_study` another place")
    with Runner(quiet=quiet) as runner:
        outcome = _native.inspect(runner, given, write_study)
    return Inspection(outcome, runner)
