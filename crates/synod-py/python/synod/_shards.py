"""A bootstrap spread over an executor."""

from __future__ import annotations

from concurrent.futures import FIRST_COMPLETED, Executor, wait

from . import _native
from ._inputs import Column, Content, Reading
from ._progress import Runner

Job = tuple[Content | list[Column], Reading, Content | None, str]


def run_shard(job: Job, part: tuple[int, int], threads: int) -> tuple[bytes, list[str]]:
    """One worker's task. It depends on its arguments alone, so it can be run again anywhere."""
    return _native.learn_shard(Runner(threads, quiet=True), *job, part)


def spread(executor: Executor, job: Job, shards: int, runner: Runner) -> _native.Outcome:
    """Runs every shard, and merges them."""
    futures = []
    try:
        for shard in range(1, shards + 1):
            futures.append(executor.submit(run_shard, job, (shard, shards), runner.threads or 1))
        pending = set(futures)
        while pending:
            runner.report("resampling, in shards", shards - len(pending), shards)
            done, pending = wait(pending, timeout=0.2, return_when=FIRST_COMPLETED)
            for future in done:
                future.result()
    finally:
        for future in futures:
            future.cancel()
    results = [future.result() for future in futures]
    contents = [(f"shard {shard}", content) for shard, (content, _) in enumerate(results, 1)]
    return _native.merge(runner, contents, results[0][1])
