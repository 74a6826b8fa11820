"""Adjustment sets and interventions, beside the command line."""

import pytest
import synod


def test_adjust(command):
    graph = "[age][drug|age][relapse|age:drug]"
    sets = synod.adjust(graph, exposure="drug", outcome="relapse")
    assert sets.to_dict() == command("adjust", graph, "--exposure", "drug", "--outcome", "relapse")
    assert (sets.minimal, sets.optimal) == ([["age"]], ["age"])

    study = {"latent": [{"name": "frailty", "children": ["drug", "relapse"]}]}
    sets = synod.adjust(graph, exposure="drug", outcome="relapse", study=study)
    assert (sets.minimal, sets.optimal, sets["open_path"]) == ([], None, ["drug", "frailty", "relapse"])
    with pytest.raises(synod.InputError, match="both the exposure and the outcome"):
        synod.adjust(graph, exposure="drug", outcome="drug")


def test_a_query_sets_variables(fixtures, command):
    path = fixtures / "simulated_clinic_v2.synod"
    model = synod.load(path)
    answer = model.query("pressure", do={"bmi": 30}, given={"smoker": "yes"}, quiet=True)
    assert answer.to_dict() == command("query", path, "pressure", "--do", "bmi=30", "--given", "smoker=yes")
    assert answer["do_numbers"] == {"bmi": 30}
    with pytest.raises(synod.InputError):
        model.query("pressure", do={"bmi": None})


def test_a_star_stands_for_the_other_columns(clinic):
    rest = ["site", "smoker", "bmi", "stage", "pressure", "marker"]
    starred = synod.learn(clinic, study={"structure": {"tiers": [["age"], ["*"], ["relapse"]]}}, quiet=True)
    listed = synod.learn(clinic, study={"structure": {"tiers": [["age"], rest, ["relapse"]]}}, quiet=True)
    assert starred["edges"] == listed["edges"]
