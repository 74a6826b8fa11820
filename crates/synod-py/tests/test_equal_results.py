"""Python beside the command line, on simulated data."""

import io
import pickle
import runpy
from pathlib import Path

import pandas
import polars
import pytest
import synod

READERS = [str, Path, pandas.read_csv, polars.read_csv]


def flags(options):
    return [word for key, value in options.items() for word in ("--" + key.replace("_", "-"), value)]


@pytest.fixture(scope="module")
def demo(tmp_path_factory, command):
    folder = tmp_path_factory.mktemp("demo")
    command("demo", "-o", folder)
    return folder


@pytest.mark.parametrize("read", READERS)
@pytest.mark.parametrize(
    "options",
    [{}, {"method": "rhpc", "bootstrap": 20, "seed": 7, "threshold": 0.5}, {"method": "hc", "bins": 3, "ess": 2}],
)
def test_learn(clinic, command, read, options):
    assert synod.learn(read(clinic), **options).to_dict() == command("learn", clinic, *flags(options))


@pytest.mark.parametrize("read", READERS)
def test_check(clinic, command, read):
    graph = "[age][bmi][pressure|age][smoker][relapse|smoker]"
    checked = synod.check(graph, read(clinic), alpha=0.1)
    assert checked.to_dict() == command("check", graph, clinic, "--alpha", 0.1)
    assert checked["violations"]
    assert checked.violations.to_dict("records") == checked["violations"]
    assert "The graph against the data" in checked.report()


def test_check_takes_a_result_a_model_or_their_files(clinic, command, tmp_path):
    learned = synod.learn(clinic)
    learned.save(tmp_path)
    for graph, path in [(learned, tmp_path / "result.json"), (learned.model, tmp_path / "model.synod")]:
        assert synod.check(graph, clinic).to_dict() == command("check", path, clinic)
        assert synod.check(path, clinic).to_dict() == command("check", path, clinic)
    assert list(synod.check("[age]", clinic).violations) == ["x", "y", "given", "p", "adjusted_p", "ln_p"]
    with pytest.raises(TypeError, match="a graph is a path"):
        synod.check(3, clinic)


def test_gaps_and_column_types_read_as_their_csv(clinic, command, tmp_path):
    frame = pandas.read_csv(clinic)
    frame["site"] = pandas.Categorical(frame["site"], ["unused", *sorted(frame["site"].unique())])
    frame["smoker"] = frame["smoker"] == "yes"
    frame["bmi"] = frame["bmi"].astype("float32").where(frame.index % 7 > 0)
    frame["visits"] = pandas.array([None if row % 9 == 0 else row % 3 for row in frame.index], "Int64")
    frame["stage"] = frame["stage"].astype(object).where(frame["stage"] != "i", 1)
    frame.to_csv(tmp_path / "frame.csv", index=False)
    assert synod.learn(frame).to_dict() == command("learn", tmp_path / "frame.csv")


def test_an_ordinal_column_of_a_frame_is_read_as_its_ranks(clinic):
    frame = pandas.read_csv(clinic)[["age", "pressure", "stage"]]
    words = frame.assign(stage=frame["stage"].map({"i": "low", "ii": "mid", "iii": "high", "iv": "high"}))
    ranks = frame.assign(stage=frame["stage"].map({"i": 0, "ii": 1, "iii": 2, "iv": 2}))
    study = {"variables": {"stage": {"type": "ordinal", "states": ["low", "mid", "high"]}}}
    by_words = synod.learn(words, study=study, method="hc", score="bge")
    assert by_words["score"] == synod.learn(ranks, method="hc", score="bge")["score"]


def test_panel_and_all_its_files(demo, tmp_path):
    frame = pandas.read_csv(demo / "simulated_ratings.csv", keep_default_na=False).set_index("expert")
    result = synod.panel(frame, expert="expert", item="sherd", target="ware", study=demo / "simulated_study.toml")
    assert {**result.to_dict(), "simulated": True} == synod.demo().to_dict()
    result.save(tmp_path)
    for name in ["model.synod", "membership.csv", "map.svg"]:
        assert (tmp_path / name).read_bytes() == (demo / name).read_bytes()
    assert result.report() == (tmp_path / "report.html").read_text("utf-8")
    for name, table in result.tables.items():
        texts = {column: str for column in table if pandas.api.types.is_string_dtype(table[column])}
        saved = pandas.read_csv(demo / f"{name}.csv", dtype=texts, keep_default_na=False, na_values=[""])
        pandas.testing.assert_frame_equal(table, saved, check_dtype=False)
    assert set(result.membership["cluster"]) == {"1", "2", "3"}


def test_a_panel_with_experts_in_columns_and_repeats(command, tmp_path):
    frame = pandas.DataFrame({"item": ["x", "y", "x"], "p": ["a", "b", "a"], "q": ["a", "b", "b"]})
    frame.to_csv(tmp_path / "wide.csv", index=False)
    result = synod.panel(frame, layout="experts-in-columns", repeats="last")
    expected = command("panel", tmp_path / "wide.csv", "--layout", "experts-in-columns", "--repeats", "last")
    assert result.to_dict() == expected
    assert list(result.tables["self_agreement"]["agreement"]) == [1, 0]


def test_a_panel_of_networks(demo, command, tmp_path):
    command("convert", demo / "model.synod", tmp_path / "school.json", "--per-cluster")
    expected = command("panel", "--networks", tmp_path, "--clusters", 2)
    assert synod.panel(networks=tmp_path, clusters=2).to_dict() == expected
    assert (
        synod.panel(networks={path.stem: synod.load(path) for path in tmp_path.iterdir()}, clusters=2).to_dict()
        == expected
    )


def test_dicts_stand_for_study_and_belief_files(clinic, command, tmp_path):
    ignored = ["site", "marker", "pressure", "bmi"]
    (tmp_path / "study.toml").write_text(f"ignore = {ignored}\n[variables.age]\ncuts = [50, 60.5]\n")
    (tmp_path / "beliefs.toml").write_text(
        "[features]\nfirst = { kind = 'root', node = 'age' }\n[[stage]]\nfeatures = ['first']\nodds = { first = inf }\n"
    )
    study = {"ignore": ignored, "variables": {"age": {"cuts": (50, 60.5)}}}
    prior = {
        "features": {"first": {"kind": "root", "node": "age"}},
        "stage": [{"features": ["first"], "odds": {"first": float("inf")}}],
    }
    files = ["--study", tmp_path / "study.toml"]
    result = synod.posterior(pandas.read_csv(clinic), study=study, prior=prior)
    assert result.to_dict() == command("posterior", clinic, *files, "--prior", tmp_path / "beliefs.toml")
    assert (result.edges.query("to == 'age'")["probability"] == 0).all()
    review = command("prior", "review", tmp_path / "beliefs.toml", "--table", clinic, *files)
    assert synod.review_prior(prior, table=clinic, study=study).to_dict() == review


def test_the_reference_prior_is_a_keyword(clinic, command, tmp_path):
    flag = ["--reference", "sparse"]
    learned = synod.learn(clinic, method="hc", reference="sparse")
    assert learned.to_dict() == command("learn", clinic, "--method", "hc", *flag)
    posterior = synod.posterior(clinic, reference="sparse", steps=100)
    assert posterior.to_dict() == command("posterior", clinic, "--steps", 100, *flag)
    assert "model_changes" in posterior
    beliefs = tmp_path / "beliefs.toml"
    beliefs.write_text("variables = ['a', 'b', 'c']\n[[werhli]]\narcs = { 'a -> b' = 1 }\n")
    assert synod.review_prior(beliefs, reference="sparse").to_dict() == command("prior", "review", beliefs, *flag)


def test_neighbors(clinic, command):
    result = synod.neighbors(polars.read_csv(clinic), "stage", depth=2)
    assert result.to_dict() == command("neighbors", clinic, "stage", "--depth", 2)
    assert set(result.to_networkx()["stage"]) == set(result.neighbors) != set()


def test_a_model_queries_samples_and_predicts(demo, command):
    path = demo / "model.synod"
    model = synod.load(path)
    for kind in [{}, {"joint": True}, {"map": True}]:
        expected = command("query", path, "ware", "rim", "--given", "cluster=2", *(f"--{key}" for key in kind))
        assert model.query("ware", "rim", given={"cluster": 2}, **kind).to_dict() == expected
    rows, text = (model.sample(5000, seed=3), command("sample", path, "--rows", 5000, "--seed", 3, text=True).stdout)
    assert rows.to_csv(index=False, lineterminator="\n") == text
    (demo / "rows.csv").write_text(text)
    expected = pandas.read_csv(
        io.StringIO(command("predict", path, demo / "rows.csv", "--target", "ware", text=True).stdout),
        keep_default_na=False,
    )
    pandas.testing.assert_frame_equal(model.predict(rows[::-2], "ware"), expected[::-2], check_dtype=False)


def test_models_pickle_and_save(fixtures, tmp_path):
    model = synod.load(fixtures / "simulated_multinet_v1.synod")
    model.save(tmp_path / "model.json")
    assert pickle.loads(pickle.dumps(model)) == model == synod.load(tmp_path / "model.json")
    assert model != synod.load(fixtures / "models/twin.bif")
    # What the first release pickles, which every later one must open.
    stored = (fixtures / "simulated_multinet_v1.synod").read_bytes()
    assert (
        pickle.loads(b"\x80\x03csynod._model\n_unpickle\nB" + len(stored).to_bytes(4, "little") + stored + b"\x85R.")
        == model
    )


def test_a_result_becomes_a_graph_and_draws_itself(clinic):
    result = synod.learn(pandas.read_csv(clinic).rename(columns={"age": "<i>age"}))
    graph = result.to_networkx()
    assert list(graph) == result["variables"]
    assert graph.number_of_edges() == sum(2 - result.edges["directed"])
    for key in ["strength", "sign"]:
        assert list(result.edges[key]) == [edge[key] for edge in result["edges"]]
    assert "<svg" in result._repr_html_() and "<i>" not in result._repr_html_()
    assert "&lt;i&gt;age" in result.model._repr_svg_()


def test_the_manual_runs(fixtures, tmp_path, monkeypatch, capsys):
    (tmp_path / "fixtures").symlink_to(fixtures)
    monkeypatch.chdir(tmp_path)
    manual = (fixtures.parent / "docs/python.md").read_text("utf-8")
    Path("example.py").write_text(manual.split("```python")[1].split("```")[0], "utf-8")
    runpy.run_path("example.py")
    assert "smoker directly causes relapse" in capsys.readouterr().out
    assert (tmp_path / "learned/report.html").exists()


def test_a_frames_own_values_are_understood_and_handed_back(clinic):
    frame = pandas.read_csv(clinic)
    frame = frame.assign(relapse=(frame["relapse"] == "yes").astype(int), age=pandas.cut(frame["age"], [0, 50, 120]))
    model = synod.learn(frame, method="hc").model
    assert model.states["age"] == ["(0, 50]", "(50, 120]"]
    predicted = model.predict(frame, "relapse", keep="bmi")
    assert predicted["bmi"].equals(frame["bmi"]) and (predicted["relapse"] == frame["relapse"]).mean() > 0.6
    assert model.query("relapse", given={"stage": "i", "bmi": float("nan")})["given"] == {"stage": "i"}
    with pytest.raises(TypeError, match="given"):
        model.query("relapse", {"stage": "i"})


def test_a_result_serves_as_a_prior(clinic, command, tmp_path):
    earlier = synod.learn(clinic)
    earlier.save(tmp_path)
    expected = command("learn", clinic, "--method", "hc", "--prior", tmp_path / "result.json")
    assert synod.learn(clinic, method="hc", prior=earlier).to_dict() == expected
