"""Reports in headless Chromium. All data is simulated."""

import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

FAULTS = Path(__file__).with_name("faults.js").read_text().split("\n", 1)[1]
AWKWARD = ["</script>", "a & b", "größe"]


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


@pytest.fixture(scope="module")
def runs(tmp_path_factory, command, fixtures, clinic):
    """A folder with a report of each kind."""
    folder = tmp_path_factory.mktemp("reports")
    odd = folder / "odd.csv"
    odd.write_text(clinic.read_text().replace("age,site,smoker", ",".join(AWKWARD), 1), "utf-8")
    (folder / "study.toml").write_text('[[latent]]\nname = "frailty"\nchildren = ["bmi", "marker"]\n')
    command("demo", "-o", folder / "panel")
    command("learn", odd, "--study", folder / "study.toml", "--target", "relapse", "-o", folder / "learn")
    command(
        "posterior",
        clinic,
        "--prior",
        fixtures / "invented_clinic_beliefs.toml",
        "--steps",
        3000,
        "-o",
        folder / "posterior",
    )
    return folder


@pytest.mark.parametrize("given", ["rim=flared", "legible=no"])
def test_a_click_shows_what_query_gives(runs, visit, command, given):
    page, model = visit(runs / "panel"), runs / "panel/model.synod"
    before = page.locator(".percent, .weight").all_text_contents()
    state = page.locator("#school-2").get_by_role("button", name=given.replace("=", " = "))
    state.click()
    weights = command("query", model, "cluster", "--given", given)["posterior"]["cluster"]
    assert len(weights) == 3
    for school, weight in weights.items():
        figure = page.locator(f"#school-{school}")
        names = figure.locator(".node > title").all_text_contents()
        posterior = command("query", model, *names, "--given", given, "--given", f"cluster={school}")["posterior"]
        expected = [100 * p for name in names for p in posterior[name].values()] + [100 * weight]
        shown = [float(text.removesuffix("%")) for text in figure.locator(".percent, .weight").all_text_contents()]
        assert shown == pytest.approx(expected, abs=0.05001)
    state.press("Enter")
    assert page.locator(".percent, .weight").all_text_contents() == before


@pytest.mark.parametrize("flags", [[], ["--method", "rhpc", "--bootstrap", 50]])
def test_the_slider_shows_the_result_at_each_threshold(tmp_path, visit, command, clinic, flags):
    def key(tail, head, directed):
        return (tail, head) if directed else frozenset([tail, head])

    # Few rows leave many edges in doubt.
    (tmp_path / "few.csv").write_text("\n".join(clinic.read_text().splitlines()[:31]))
    learn = ["learn", tmp_path / "few.csv", *flags]
    used = command(*learn, "-o", tmp_path)["threshold"]
    page, sizes = visit(tmp_path), set()
    for threshold in [0.1, used, 0.6, 0.9]:
        page.get_by_role("slider").fill(str(threshold))
        edges = command(*learn, "--threshold", threshold)["edges"]
        expected = {
            key(edge["from"], edge["to"], edge["directed"]): pytest.approx(edge["confidence"], abs=0.00501)
            for edge in edges
        }
        rows = [row.split("\t") for row in page.locator(".adjustable tbody tr:visible").all_inner_texts()]
        assert {key(row[0], row[2], row[1] == "→"): float(row[3]) for row in rows} == expected
        assert page.locator(".edge:visible").count() == len(edges)
        assert page.locator(".head:visible").count() == sum(edge["directed"] for edge in edges)
        assert page.locator("output").inner_text().startswith(f"{len(edges)} edge")
        assert page.evaluate(FAULTS) == []
        sizes.add(len(edges))
    assert len(sizes) > 2


def test_a_table_sorts_both_ways(runs, visit):
    page = visit(runs / "learn")
    for is_falling in [True, False]:
        page.locator(".adjustable th", has_text="other way").click()
        shares = [float(text) for text in page.locator(".adjustable td:nth-child(6)").all_text_contents()]
        assert shares == sorted(shares, reverse=is_falling) and len(set(shares)) > 2


@pytest.mark.parametrize("width", [1280, 375])
@pytest.mark.parametrize("kind", ["panel", "learn", "posterior"])
def test_nothing_overlaps_or_is_cut_off(runs, visit, kind, width):
    assert visit(runs / kind, width).evaluate(FAULTS) == []


def test_labels_are_text_and_the_page_reads_without_scripts(runs, visit):
    page = visit(runs / "learn", java_script_enabled=False)
    assert {*AWKWARD, "frailty"} <= set(page.locator("#graph text:visible").all_text_contents())
    assert page.locator(".adjustable tbody tr:visible").count() > 0
    assert not page.locator(".control").is_visible()
