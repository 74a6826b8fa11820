"""What a frame's dtypes say, and that it otherwise reads as its CSV file."""

import datetime
import decimal

import pandas
import polars
import pytest
import synod

GRADES = ["low", "mid", "high"]


def column(frame, name):
    return synod.inspect(frame, quiet=True).columns.loc[name]


def test_categories_keep_their_order_and_ordered_ones_are_ordinal():
    cells = ["high", "low", None, "mid"] * 5
    frame = pandas.DataFrame(
        {
            "ordered": pandas.Categorical(cells, ["unused", *GRADES], ordered=True),
            "plain": pandas.Categorical(cells, GRADES),
            "codes": pandas.Categorical([row % 12 for row in range(20)]),
            "cut": pandas.cut(range(20), [-1, 2, 10, 100]),
        }
    )
    columns = synod.inspect(frame, quiet=True).columns
    assert list(columns["type"]) == ["ordinal", "categorical", "categorical", "ordinal"]
    assert columns["states"]["ordered"] == columns["states"]["plain"] == GRADES
    assert columns["states"]["cut"] == ["(-1, 2]", "(2, 10]", "(10, 100]"]
    assert columns["missing"]["ordered"] == 5


def test_an_enum_of_polars_is_ordinal_and_its_categories_do_not_follow_the_rows():
    cells = ["mid", "high", "low"]
    frame = polars.DataFrame({"a": cells, "b": cells}, schema={"a": polars.Enum(GRADES), "b": polars.Categorical})
    assert (column(frame, "a")["type"], column(frame, "a")["states"]) == ("ordinal", GRADES)
    assert column(frame, "b")["states"] == sorted(GRADES)


@pytest.mark.parametrize(
    "cells",
    [
        pandas.to_datetime(["2021-03-11", None, "2021-03-12"]),
        pandas.to_datetime(["2021-03-11 08:00", None, "2021-03-12 00:00"], utc=True),
        pandas.to_timedelta([1, None, 2], unit="D"),
        pandas.PeriodIndex(["2021-03", None, "2021-04"], freq="M"),
        [datetime.date(2021, 3, 11), pandas.NaT, datetime.datetime(2021, 3, 12, 8)],
        [decimal.Decimal("1.5"), None, decimal.Decimal(2)],
        [1, "two", 2.5],
        [1.5, True, None],
        [True, pandas.NaT, False],
        ["a", pandas.NaT, float("nan")],
        ["0,5", "1,5", None],
    ],
)
@pytest.mark.parametrize("study", [None, {"variables": {"x": {"type": "categorical"}}}])
def test_a_frame_reads_as_its_csv(cells, study, tmp_path):
    frame = pandas.DataFrame({"x": cells, "y": ["p", None, "q"]}).iloc[[0, 1, 2] * 3]
    frame.to_csv(tmp_path / "t.csv", index=False)
    assert synod.inspect(frame, study=study).to_dict() == synod.inspect(tmp_path / "t.csv", study=study).to_dict()


def test_predictions_and_fillings_line_up_with_a_frame_that_has_an_empty_row():
    frame = pandas.DataFrame({"a": [*"xxyy", None] * 8, "b": [*"ppqq", None] * 8})
    learned = synod.learn(frame)
    assert synod.inspect(frame)["rows"] == 32
    assert learned.model.predict(frame, "b").index.equals(frame.index)
    assert synod.impute(frame).notna().all(axis=None)


def test_inspect_equals_the_command_and_writes_its_study(clinic, command, tmp_path):
    result = synod.inspect(clinic, write_study=tmp_path / "python.toml")
    assert result.to_dict() == command("inspect", clinic, "--write-study", tmp_path / "command.toml")
    assert (tmp_path / "python.toml").read_text() == (tmp_path / "command.toml").read_text()
    with pytest.raises(synod.InputError, match="would replace"):
        synod.inspect(clinic, study=tmp_path / "python.toml", write_study=tmp_path / "python.toml")
    with pytest.raises(synod.InputError, match="exists and differs"):
        synod.inspect(clinic, ignore=["site"], write_study=tmp_path / "python.toml")


def test_a_file_without_names(tmp_path):
    (tmp_path / "t.csv").write_text("a,x\nb,x\na,y\n")
    assert synod.inspect(tmp_path / "t.csv", header_line=0)["rows"] == 3
    with pytest.raises(synod.ReadError, match="header_line=0"):
        synod.inspect(tmp_path / "t.csv")
