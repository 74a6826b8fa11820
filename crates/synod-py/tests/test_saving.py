"""Keeping results: as pickles, and in folders."""

import copy
import pickle

import pytest
import synod


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


RESULTS = {
    "learn": lambda clinic: synod.learn(clinic, method="hc"),
    "posterior": lambda clinic: synod.posterior(clinic, max_parents=1),
    "panel": lambda clinic: synod.demo(),
    "check": lambda clinic: synod.check("[age][bmi]", clinic),
    "effect": lambda clinic: synod.effect(clinic, "age", "bmi", graph="[age][bmi|age]"),
    "neighbors": lambda clinic: synod.neighbors(clinic, "age"),
    "query": lambda clinic: synod.demo().model.query("ware"),
}


@pytest.mark.parametrize("name", RESULTS)
def test_a_pickled_result_has_every_view(name, clinic, tmp_path):
    result = RESULTS[name](clinic)
    again = copy.deepcopy(pickle.loads(pickle.dumps(result)))
    assert type(again) is type(result)
    assert (again.to_dict(), again.notes, repr(again)) == (result.to_dict(), result.notes, repr(result))
    assert again.to_svg() == result.to_svg()
    if isinstance(result, synod.Analysis):
        assert (again.model, again.report()) == (result.model, result.report())
        assert all(again.tables[key].equals(table) for key, table in result.tables.items())
    result.save(tmp_path / "first")
    again.save(tmp_path / "again")
    assert contents(tmp_path / "again") == contents(tmp_path / "first")


def test_saving_a_check_destroys_no_model(clinic, tmp_path):
    synod.learn(clinic, method="hc").save(tmp_path)
    learned = contents(tmp_path)
    with pytest.raises(synod.WriteError, match="a result with a model"):
        synod.check(tmp_path / "model.synod", clinic).save(tmp_path)
    assert contents(tmp_path) == learned
    with pytest.raises(synod.WriteError, match="a folder is needed"):
        synod.neighbors(clinic, "age").save(tmp_path / "model.synod")
