"""Models that keep their numbers, beside the command line."""

import io

import pandas
import polars
import pytest
import synod


@pytest.fixture(scope="module")
def saved(fixtures):
    return fixtures / "simulated_clinic_v2.synod"


def as_frame(done):
    return pandas.read_csv(io.StringIO(done.stdout))


def test_a_query_takes_numbers_likelihoods_and_draws(saved, command):
    model = synod.load(saved)
    evidence = ["--given", "age=61.5", "--likelihood", "smoker=yes:9,no:1"]
    for options, flags in [
        ({"draws": 500, "seed": 3}, ["--draws", 500, "--seed", 3]),
        ({"binned": True}, ["--binned"]),
    ]:
        answer = model.query("pressure", given={"age": 61.5}, likelihood={"smoker": {"yes": 9, "no": 1}}, **options)
        assert answer.to_dict() == command("query", saved, "pressure", *evidence, *flags)
    for weights in [{"yes": -1}, {"yes": "high"}, 0.9]:
        with pytest.raises(synod.InputError, match="likelihood"):
            model.query("pressure", likelihood={"smoker": weights})


def test_numbers_are_predicted_and_sampled(saved, clinic, command):
    model = synod.load(saved)
    predicted = as_frame(command("predict", saved, clinic, "--target", "pressure", text=True))
    pandas.testing.assert_frame_equal(model.predict(pandas.read_csv(clinic), "pressure"), predicted, check_dtype=False)
    assert (predicted["low(pressure)"] < predicted["mean(pressure)"]).all()
    drawn = as_frame(command("sample", saved, "--rows", 50, "--numbers", text=True))
    rows = model.sample(50, numbers=True)
    pandas.testing.assert_frame_equal(rows, drawn, check_dtype=False, check_categorical=False)


def test_an_empty_row_of_a_frame_is_filled_in_its_place(clinic):
    frame = pandas.read_csv(clinic)
    frame.loc[3] = None
    filled = synod.impute(frame)
    assert filled.notna().all(axis=None) and filled.drop(3).equals(frame.drop(3))


def test_a_frame_keeps_its_index_and_dtypes_when_imputed(clinic, command, tmp_path):
    frame = pandas.read_csv(clinic).set_axis(range(500, 620))
    frame["site"] = frame["site"].astype("category")
    frame["smoker"] = (frame["smoker"] == "yes").astype("boolean")
    for step, name in [(5, "site"), (7, "smoker"), (9, "bmi")]:
        frame[name] = frame[name].where(frame.index % step > 0)
    path = tmp_path / "gaps.csv"
    frame.to_csv(path, index=False)
    expected = as_frame(command("impute", path, text=True))

    filled = synod.impute(frame)
    assert filled.dtypes.equals(frame.dtypes) and filled.index.equals(frame.index) and frame["bmi"].isna().any()
    assert filled.to_csv(index=False) == expected.to_csv(index=False)
    pandas.testing.assert_frame_equal(synod.impute(polars.read_csv(path)), expected)
    copies = as_frame(command("impute", path, "--copies", 3, "--seed", 2, text=True))
    assert synod.impute(frame, copies=3, seed=2).to_csv(index=False) == copies.to_csv(index=False)
