"""The slider and the lighting of a graph."""

import pytest


@pytest.mark.parametrize("flags", [[], ["--method", "rhpc", "--bootstrap", 50]])
def test_the_slider_shows_the_result_at_each_threshold(tmp_path, visit, command, clinic, flags):
    def key(tail, head, directed):
        return (tail, head) if directed else frozenset([tail, head])

    # Few rows leave many edges in doubt.
    (tmp_path / "few.csv").write_text("\n".join(clinic.read_text().splitlines()[:31]))
    learn = ["learn", tmp_path / "few.csv", *flags]
    used = command(*learn, "-o", tmp_path)["threshold"]
    page, sizes = visit(tmp_path), set()
    places = [node.bounding_box() for node in page.locator(".node").all()]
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
        tips = page.locator(".edge:visible > title").all_text_contents()
        assert sorted(tip.split(":")[0] for tip in tips) == sorted(" ".join(row[:3]) for row in rows)
        assert [node.bounding_box() for node in page.locator(".node").all()] == places
        sizes.add(len(edges))
    assert len(sizes) > 2


def test_after_back_the_slider_and_the_graph_agree(runs, visit):
    page = visit(runs / "learn")
    page.get_by_role("slider").fill("0.1")
    page.goto((runs / "check/report.html").as_uri())
    page.go_back()
    threshold = page.get_by_role("slider").input_value()
    assert f" at {threshold}" in page.locator("output").inner_text()


def test_a_click_or_the_keyboard_lights_up_the_neighbours(runs, visit, command, clinic):
    command("learn", clinic, "-o", runs / "plain")
    ends = [{edge["from"], edge["to"]} for edge in command("learn", clinic)["edges"]]
    page = visit(runs / "plain")
    lit = page.locator(".node:not(.dimmed) > title")
    page.locator(".node", has_text="relapse").click()
    assert set(lit.all_text_contents()) == set().union(*(pair for pair in ends if "relapse" in pair))
    page.get_by_label("Light up the neighbours of").press("Home")
    assert page.locator(".dimmed").count() == 0


def test_the_schools_share_one_layout(runs, visit):
    page = visit(runs / "panel")
    places = "frames => frames.map(frame => [frame.x.baseVal.value, frame.y.baseVal.value])"
    first, *others = [page.locator(f"#school-{school} .node > rect").evaluate_all(places) for school in (1, 2, 3)]
    assert len(first) == 6 and others == [first, first]
