"""Each kind of report on a desk, on a phone, on paper and to a screen reader."""

import os
from pathlib import Path

import pymupdf
import pytest

ROOT = Path(__file__).parents[3]
FAULTS = Path(__file__).with_name("faults.js").read_text().split("\n", 1)[1]
AXE = ROOT / "target/node_modules/axe-core/axe.min.js"
KINDS = ["panel", "learn", "posterior", "effect", "check", "review"]


@pytest.mark.parametrize("width", [1280, 375])
@pytest.mark.parametrize("kind", [*KINDS, "large"])
def test_nothing_overlaps_is_cut_off_or_is_too_small(runs, visit, kind, width):
    assert visit(runs / kind, width).evaluate(FAULTS) == []


@pytest.mark.parametrize("kind", [*KINDS, "large"])
def test_on_paper_every_node_is_there_and_no_text_is_under_7_points(runs, visit, kind):
    page = visit(runs / kind, java_script_enabled=kind != "large")
    sheets = pymupdf.open(stream=page.pdf(format="A4"))
    blocks = [block for sheet in sheets for block in sheet.get_text("dict")["blocks"]]
    spans = [span for block in blocks for line in block.get("lines", []) for span in line["spans"]]
    assert min(span["size"] for span in spans) >= 7
    printed = {span["text"].strip() for span in spans}
    assert {text.strip() for text in page.locator(".node text").all_text_contents()} <= printed
    assert (page.locator(".sheets svg").count() > 0) == (kind == "large")


@pytest.mark.parametrize("kind", KINDS)
def test_axe_finds_nothing_serious(runs, visit, kind):
    assert AXE.exists(), "run `npm install --prefix target axe-core`"
    page = visit(runs / kind)
    page.evaluate(AXE.read_text())
    violations = page.evaluate("axe.run({ resultTypes: ['violations'] })")["violations"]
    assert [it["id"] for it in violations if it["impact"] in ("serious", "critical")] == []


def test_the_picture_in_the_readme_is_current(tmp_path, visit, command, fixtures):
    """Pixels differ between machines, so this compares the words. `UPDATE_MANUAL=1` takes the picture again."""
    study = fixtures / "invented_cohort_study.toml"
    command("learn", fixtures / "simulated_cohort.csv", "--study", study, "--target", "pressure", "-o", tmp_path)
    page, picture = visit(tmp_path, 1000), ROOT / "docs/pictures/report.png"
    words = "\n".join(page.locator("h1, .findings p, .findings li, #graph title").all_text_contents()) + "\n"
    if os.environ.get("UPDATE_MANUAL"):
        canvas = page.locator("#graph .canvas").bounding_box()
        clip = {"x": 0, "y": 0, "width": 1000, "height": canvas["y"] + canvas["height"]}
        page.screenshot(path=picture, full_page=True, clip=clip)
        picture.with_suffix(".txt").write_text(words, "utf-8")
    assert picture.with_suffix(".txt").read_text("utf-8") == words
