"""Errors, interruption, and bootstraps on executors. All data is simulated."""

import _thread
import io
import multiprocessing
import os
import signal
import sys
import threading
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import distributed
import pandas
import pytest
import synod

BOOTSTRAP = {"method": "rhpc", "bootstrap": 60, "seed": 5}


def test_errors_are_typed_and_worded_as_on_the_command_line(clinic, command, fixtures, tmp_path):
    model = fixtures / "simulated_multinet_v1.synod"
    cases = [
        (synod.ReadError, lambda: synod.learn(clinic, target="relaps"), ["learn", clinic, "--target", "relaps"]),
        (synod.ReadError, lambda: synod.load(tmp_path / "absent"), ["show", tmp_path / "absent"]),
        (synod.InputError, lambda: synod.learn(clinic, ess=-1), ["learn", clinic, "--ess=-1"]),
        (synod.WriteError, lambda: synod.load(model).save(tmp_path / "a.pdf"), ["convert", model, tmp_path / "a.pdf"]),
    ]
    for kind, call, words in cases:
        with pytest.raises(kind) as raised:
            call()
        assert f"error: {raised.value}\n" == command(*words, text=True).stderr


def test_messages_name_keywords_and_not_flags(clinic, tmp_path):
    for options, message in [
        ({"method": "pc", "min_rows_per_cell": -1}, "`min_rows_per_cell` is -1; give a number from 0 to 1000000"),
        ({"subsample": 0.5}, "`subsample` needs resamples; add `bootstrap=200`"),
        ({"method": "hc", "restrict": "mmpc"}, 'the method hc takes no `restrict`; use `method="rsmax2"`'),
        ({"sheet": "first"}, "this is text and has no sheets; drop `sheet`"),
    ]:
        with pytest.raises(synod.InputError) as raised:
            synod.learn(clinic, **options)
        assert str(raised.value).endswith(message)

    header, *rows = clinic.read_text().splitlines()
    copied = tmp_path / "copied.csv"
    copied.write_text("\n".join([f"years,{header}", *(f"{row.split(',')[0]},{row}" for row in rows)]))
    result = synod.learn(copied, method="hc")
    result.save(tmp_path)
    report = result.report().replace("<code>", "`").replace("</code>", "`")
    for text in [str(result.notes), report, (tmp_path / "result.json").read_text("utf-8")]:
        assert "consider `ignore` for one" in text and "--ignore" not in text


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "rhcp"}, "did you mean `rhpc`"),
        ({"bootstrap": -1}, "`bootstrap`"),
        ({"alpha": float("nan")}, "`alpha`"),
        ({"threads": 0}, "`threads`"),
        ({"study": {"ignor": []}}, "ignor"),
    ],
)
def test_a_bad_keyword_is_named(clinic, options, message):
    with pytest.raises(synod.InputError, match=message):
        synod.learn(clinic, **options)


@pytest.mark.parametrize(
    ("frame", "message"),
    [(pandas.DataFrame({"a": []}), "no rows"), (pandas.DataFrame({"a": [[1], [2]]}), "column `a` holds list")],
)
def test_a_bad_frame_is_named(frame, message):
    with pytest.raises(synod.ReadError, match=message):
        synod.learn(frame)


def test_a_long_call_frees_python_shows_progress_and_stops(clinic, monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    def interrupt():
        while "s left" not in terminal.getvalue():
            time.sleep(0.05)
        _thread.interrupt_main()

    # A process that was started in the background ignores Ctrl-C.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    terminal = Terminal()
    monkeypatch.setattr(sys, "stderr", terminal)
    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        synod.learn(clinic, method="rhpc", bootstrap=1_000_000)
    assert "resampling" in terminal.getvalue()


@pytest.mark.parametrize(
    "executor", [ThreadPoolExecutor, lambda workers: ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"))]
)
def test_an_executor_gives_the_local_result(clinic, executor):
    local = synod.learn(clinic, **BOOTSTRAP).to_dict()
    with executor(2) as pool:
        assert synod.learn(clinic, executor=pool, shards=7, **BOOTSTRAP).to_dict() == local
        with pytest.raises(synod.ReadError, match="absent"):
            synod.learn(clinic, executor=pool, target="absent", **BOOTSTRAP)


class KillOnce(distributed.WorkerPlugin):
    """Kills the first worker that starts its fourth shard."""

    def __init__(self, mark):
        self.mark, self.started = mark, 0

    def transition(self, key, start, finish, **_):
        self.started += finish == "executing"
        if self.started == 4:
            try:
                self.mark.touch(exist_ok=False)
            except FileExistsError:
                return
            os.kill(os.getpid(), signal.SIGKILL)


def test_dask_gives_the_local_result_even_when_a_worker_dies(clinic, tmp_path):
    frame = pandas.read_csv(clinic)
    local = synod.learn(frame, **BOOTSTRAP).to_dict()
    cluster = distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, processes=True, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    )
    with cluster, distributed.Client(cluster) as client:
        assert synod.learn(frame, executor=client, shards=5, **BOOTSTRAP).to_dict() == local
        client.register_plugin(KillOnce(tmp_path / "killed"))
        assert synod.learn(frame, executor=client.get_executor(), **BOOTSTRAP).to_dict() == local
    assert (tmp_path / "killed").exists()


@pytest.mark.parametrize("saves_first", [False, True])
def test_a_fit_that_did_not_converge_is_noted_once(saves_first, tmp_path, capsys):
    frame = pandas.DataFrame({"a": [None, None, *"xxyy", *"x" * 4000], "b": [*"pppqqq", *[None] * 4000]})
    result = synod.learn(frame, study={"structure": {"require": ["a -> b"]}})
    if saves_first:
        result.save(tmp_path)
    else:
        assert result.model is not None
    assert "did not converge" in result.notes[-1]
    result.save(tmp_path)
    assert capsys.readouterr().err.count("did not converge") == 1
