"""Lists of arcs, and other programs' graphs."""

import pandas
import pytest
import synod

FORBIDDEN = [("relapse", "smoker"), ("pressure", "age"), ("age", "pressure")]


def test_arcs_come_as_pairs_frames_or_files(clinic, command, tmp_path):
    frame = pandas.DataFrame(FORBIDDEN, columns=["from", "to"])
    frame.to_csv(tmp_path / "black.csv")
    expected = command(
        "learn", clinic, "--method", "hc", "--forbid", tmp_path / "black.csv", "--require", "[bmi|smoker]"
    )
    assert expected != command("learn", clinic, "--method", "hc")
    for forbid in [FORBIDDEN, frame, tmp_path / "black.csv"]:
        assert synod.learn(clinic, method="hc", forbid=forbid, require=[("smoker", "bmi")]).to_dict() == expected
    with pytest.raises(synod.ReadError, match="`forbid`, line 2.*`smokr`"):
        synod.neighbors(clinic, "age", forbid=[("smokr", "age")])
    with pytest.raises(TypeError, match="'age -> bmi' is no such pair"):
        synod.learn(clinic, forbid=["age -> bmi"])


def test_arcs_direct_the_edges_of_a_matrix():
    matrix = pandas.DataFrame([[0, 1, 1], [0, 0, 0], [1, 1, 0]], index=list("xyz"), columns=list("xyz"))
    assert synod.adjust(matrix, exposure="x", outcome="y", forbid=[("x", "z")]).minimal == [["z"]]
    assert synod.adjust(matrix, exposure="x", outcome="y", require=[("x", "z")]).minimal == [[]]


def test_convert_writes_what_the_program_writes(clinic, command, tmp_path):
    learned = synod.learn(clinic, method="hc")
    learned.save(tmp_path)
    for name in ["dagitty", "bnlearn-arcs"]:
        command("convert", tmp_path / "result.json", tmp_path / "expected", "--as", name)
        assert synod.convert(learned, tmp_path / name, as_=name) == [str(tmp_path / name)]
        assert (tmp_path / name).read_text() == (tmp_path / "expected").read_text()
    with pytest.raises(synod.InputError, match="`as_`"):
        synod.convert(learned, tmp_path / "graph.bif")
    assert len(synod.convert(synod.demo().model, tmp_path / "school.bif", per_cluster=True)) == 3
