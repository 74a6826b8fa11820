"""A headless Chromium, and a report of each kind. All data is simulated."""

import os
import shutil
from itertools import pairwise

import pytest
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="module")
def browser():
    program = os.environ.get("CHROMIUM") or shutil.which("chromium")
    assert program, "install Chromium, or set CHROMIUM to its path"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def visit(browser):
    errors = []

    def open_report(folder, width=1280, **settings):
        page = browser.new_page(viewport={"width": width, "height": 800}, offline=True, **settings)
        page.on("pageerror", lambda error: errors.append(error))
        page.goto((folder / "report.html").as_uri())
        return page

    yield open_report
    for context in browser.contexts:
        context.close()
    assert errors == []


@pytest.fixture(scope="session")
def awkward():
    """Names that are markup, a formula, or not ASCII."""
    return ["</script><img src=x onerror=alert(1)>", "=a & 'b'", "größe"]


@pytest.fixture(scope="session")
def runs(tmp_path_factory, command, fixtures, clinic, awkward):
    """A folder with a report of each kind."""
    folder = tmp_path_factory.mktemp("reports")
    odd = folder / "<b>odd.csv"
    odd.write_text(clinic.read_text().replace("age,site,smoker", ",".join(awkward), 1), "utf-8")
    (folder / "study.toml").write_text('[[latent]]\nname = "frailty"\nchildren = ["bmi", "marker"]\n')
    (folder / "edges.csv").write_text("from,to\nage,bmi\nsmoker,relapse\n")
    beliefs, cohort = fixtures / "invented_clinic_beliefs.toml", fixtures / "simulated_cohort.csv"
    command("demo", "-o", folder / "panel")
    command("learn", odd, "--study", folder / "study.toml", "--target", "relapse", "-o", folder / "learn")
    command("posterior", clinic, "--prior", beliefs, "--steps", 3000, "-o", folder / "posterior")
    command("effect", cohort, "--exposure", "weight", "--outcome", "pressure", "-o", folder / "effect")
    command("check", folder / "edges.csv", clinic, "-o", folder / "check")
    command("prior", "review", beliefs, "--table", clinic, "-o", folder / "review")

    # A star on long names is too wide for paper, and a chain too high.
    names = [f"a rather long question, number {number}" for number in range(34)]
    arcs = [(names[0], name) for name in names[1:10]] + list(pairwise(names[9:]))
    (folder / "star.csv").write_text("from,to\n" + "".join(f'"{tail}","{head}"\n' for tail, head in arcs))
    rows = [",".join("ab"[(row * (column + 3)) % 7 % 2] for column in range(34)) for row in range(28)]
    (folder / "long.csv").write_text("\n".join([",".join(f'"{name}"' for name in names), *rows]))
    command("check", folder / "star.csv", folder / "long.csv", "-o", folder / "large")
    return folder
