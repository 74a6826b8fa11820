"""The page's own inference, against the program's."""

import json
import random

import pytest


def write_random_table(path, seed):
    """Simulates 11 columns, some of them numbers, each from up to three earlier ones."""
    rng = random.Random(seed)
    columns, cells = [], []
    for node in range(11):
        parents = [(rng.choice([-1, 1]), columns[it]) for it in rng.sample(range(node), min(node, rng.randrange(4)))]
        values = [rng.gauss(0, 1) + sum(0.7 * sign * parent[row] for sign, parent in parents) for row in range(400)]
        columns.append(values)
        cuts = sorted(rng.sample(values, rng.randrange(4)))
        cells.append(["abcd"[sum(value >= cut for cut in cuts)] if cuts else f"{value:.3f}" for value in values])
    rows = [[f"x{node}" for node in range(11)], *zip(*cells, strict=True)]
    path.write_text("\n".join(",".join(row) for row in rows))


def card(page, name):
    return page.locator(f".card[data-name={json.dumps(name)}]")


def shown(page, name, column=0):
    cells = card(page, name).locator(f"tbody td:nth-of-type({column + 1})").all_text_contents()
    return [float(cell.removesuffix("%")) for cell in cells]


def in_percent(distribution):
    return pytest.approx([100 * probability for probability in distribution.values()], abs=0.0501)


def as_flags(findings):
    return [word for name, state in findings.items() for word in ("--given", f"{name}={state}")]


@pytest.mark.parametrize("seed", range(4))
def test_any_findings_give_what_query_gives(tmp_path, visit, command, seed):
    write_random_table(tmp_path / "table.csv", seed)
    command("learn", tmp_path / "table.csv", "--method", "tabu", "-o", tmp_path)
    page, model, rng = visit(tmp_path), tmp_path / "model.synod", random.Random(seed)
    states = command("show", model)["states"]
    before, findings = page.locator(".card td").all_text_contents(), {}
    for name in [None, *rng.sample(sorted(states), 4)]:
        if name:
            state = rng.randrange(len(states[name]))
            card(page, name).get_by_role("button").nth(state).click()
            findings[name] = states[name][state]
        posterior = command("query", model, *states, "--binned", *as_flags(findings))["posterior"]
        for asked, distribution in posterior.items():
            assert shown(page, asked) == in_percent(distribution)
    page.get_by_role("button", name="Clear all findings").press("Enter")
    assert page.locator(".card td").all_text_contents() == before


def test_each_school_answers_as_query_does(runs, visit, command):
    page, model = visit(runs / "panel"), runs / "panel/model.synod"
    findings, asked = {"rim": "flared", "decorated": "yes"}, ["ware", "motif", "fabric", "legible"]
    for name, state in findings.items():
        page.get_by_role("button", name=f"{name}: {state}").press("Space")
    given = as_flags(findings)
    weights = command("query", model, "cluster", *given)["posterior"]["cluster"]
    assert shown(page, "the rater's school") == in_percent(weights)
    for column, more in enumerate([[], *(["--given", f"cluster={school}"] for school in weights)]):
        posterior = command("query", model, *asked, *given, *more)["posterior"]
        for name in asked:
            assert shown(page, name, column) == in_percent(posterior[name])
    page.get_by_role("button", name="school: school 2").click()
    assert shown(page, "ware") == shown(page, "ware", 2)


def test_findings_that_exclude_each_other_give_no_numbers(runs, visit):
    page = visit(runs / "panel")
    for finding in ["legible: no", "rim: flared"]:
        page.get_by_role("button", name=finding).click()
    assert "rules out" in page.locator(".status").inner_text()
    assert set(page.locator(".card tbody td").all_text_contents()) == {"–"}
