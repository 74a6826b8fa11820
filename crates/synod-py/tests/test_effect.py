"""Effects, beside the command line."""

import pandas
import pytest
import synod


def test_an_effect_equals_that_of_the_command(clinic, command, tmp_path):
    graph = "[age][bmi|age][pressure|age:bmi]"
    result = synod.effect(pandas.read_csv(clinic), "bmi", "pressure", from_=25, to=30.5, graph=graph)
    question = ["--exposure", "bmi", "--outcome", "pressure", "--from", 25, "--to", 30.5, "--graph", graph]
    assert result.to_dict() == command("effect", clinic, *question)
    assert result.adjustment_sets["variables"].tolist() == [["age"]]
    assert result.levels["estimate"].tolist() == [level["estimate"] for level in result["levels"]] != []
    result.save(tmp_path)
    assert result.report() == (tmp_path / "report.html").read_text("utf-8")


def test_a_fault_names_its_keyword(clinic):
    with pytest.raises(synod.InputError, match="`from_` is `900`"):
        synod.effect(clinic, "bmi", "pressure", from_=900)
