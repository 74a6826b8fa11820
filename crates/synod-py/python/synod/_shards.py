"""A bootstrap spread over an executor."""

from __future__ import annotations

import uuid
from concurrent.futures import FIRST_COMPLETED, CancelledError, Executor, wait

from . import _native
from ._inputs import TableInput
from ._progress import Runner

_PAST_ALL = 2**31
# The interrupted calls of this process. A shard in another process runs to its end.
_abandoned: set[str] = set()


class _ShardRunner(Runner):
    def __init__(self, threads: int, call: str) -> None:
        super().__init__(threads, quiet=True)
        self._call = call

    def report(self, stage: str, done: int, total: int | None) -> None:
        if self._call in _abandoned:
            raise CancelledError


def run_shard(
    given: TableInput, options: str, part: tuple[int, int], threads: int, call: str
) -> tuple[bytes, list[str]]:
    """One worker's task. Its result depends on its arguments alone, so it can be run again anywhere."""
    return _native.learn_shard(_ShardRunner(threads, call), given, options, part)


def spread(executor: Executor, given: TableInput, options: str, shards: int, runner: Runner) -> _native.Outcome:
    """Runs every shard, and merges them."""
    if hasattr(executor, "get_executor"):
        executor = executor.get_executor()
    if not isinstance(executor, Executor):
        raise TypeError("`executor` is a concurrent.futures.Executor or a Dask client; for one machine, use `threads`")
    call = uuid.uuid4().hex
    # A shard past the last resample has nothing to do but check the input, whose faults are plainer here.
    _native.learn_shard(runner, given, options, (_PAST_ALL, _PAST_ALL))
    futures = []
    try:
        for shard in range(1, shards + 1):
            futures.append(executor.submit(run_shard, given, options, (shard, shards), runner.threads or 1, call))
        pending = set(futures)
        while pending:
            runner.report("resampling, in shards", shards - len(pending), shards)
            done, pending = wait(pending, timeout=0.2, return_when=FIRST_COMPLETED)
            for future in done:
                future.result()
    except BaseException:
        _abandoned.add(call)
        for future in futures:
            future.cancel()
        raise
    results = [future.result() for future in futures]
    contents = [(f"shard {shard}", content) for shard, (content, _) in enumerate(results, 1)]
    _, reading_notes = results[0]
    return _native.merge(runner, contents, reading_notes)
