"""Sorting, searching and saving, and that users' names stay text."""

import csv
from xml.etree import ElementTree


def save(page, name):
    with page.expect_download() as download:
        page.get_by_role("button", name=name, exact=True).click()
    return download.value.path()


def test_a_table_sorts_both_ways(runs, visit):
    page = visit(runs / "learn")
    for is_falling in [True, False]:
        page.get_by_role("button", name="other way").press("Enter")
        shares = [float(text) for text in page.locator(".adjustable td:nth-child(6)").all_text_contents()]
        assert shares == sorted(shares, reverse=is_falling) and len(set(shares)) > 2


def test_small_p_values_sort_as_numbers(runs, visit):
    page = visit(runs / "check")
    page.get_by_role("button", name="p", exact=True).click()
    values = [float(text.lstrip("<")) for text in page.locator("td:nth-child(2)").all_text_contents()]
    assert values == sorted(values, reverse=True) and len(set(values)) > 2


def test_every_item_is_listed_as_the_program_labels_it_and_can_be_found(runs, visit):
    page = visit(runs / "panel")
    labels = {row["sherd"]: row for row in csv.DictReader((runs / "panel/labels.csv").read_text().splitlines())}
    rows = list(csv.DictReader(save(page, "Save CSV of Table 2").read_text("utf-8-sig").splitlines()))
    assert {row["item"] for row in rows} == set(labels)
    for row in rows:
        saved, attribute = labels[row["item"]], row["least sure of"]
        assert row["label"].split(" or ")[0] == saved[attribute]
        assert row["probability"] == f"{float(saved[f'P({attribute})']):.2f}"

    table = page.locator("#table-2")
    table.locator("tbody tr").last.scroll_into_view_if_needed()
    assert table.locator("th").first.bounding_box()["y"] == table.locator(".scroll").bounding_box()["y"]
    table.get_by_role("searchbox").fill("Storage")
    matching = [row for row in rows if "storage" in " ".join(row.values())]
    assert 0 < table.locator("tbody tr:visible").count() == len(matching) < len(rows)
    table.get_by_role("searchbox").fill("11")
    assert table.locator("tbody tr:visible td:first-child").all_text_contents() == ["11"]


def test_names_stay_text_on_the_page_and_in_what_it_saves(runs, visit, awkward):
    page = visit(runs / "learn")
    assert page.title().endswith("<b>odd.csv")
    page.get_by_role("slider").fill("0.1")
    page.get_by_label("Light up the neighbours of").select_option(label=awkward[0])
    page.get_by_role("button", name=f"{awkward[0]}: ").first.click()
    assert awkward[0] in page.locator(".status").inner_text()
    assert page.locator("img, h1 b").count() == 0 and page.locator("script").count() == 1

    drawing = ElementTree.parse(save(page, "Save SVG of Figure 1"))
    assert set(awkward) <= {title.text for title in drawing.findall(".//{*}title")}
    tags = {element.tag.split("}")[1] for element in drawing.iter()}
    assert tags <= {"svg", "g", "rect", "path", "circle", "text", "title"}
    assert save(page, "Save PNG of Figure 1").read_bytes().startswith(b"\x89PNG")
    rows = csv.reader(save(page, "Save CSV of Table 1").read_text("utf-8-sig").splitlines())
    assert {awkward[0], f"'{awkward[1]}", awkward[2]} <= {cell for row in rows for cell in row}


def test_the_page_reads_without_scripts(runs, visit, awkward):
    page = visit(runs / "learn", java_script_enabled=False)
    assert {*awkward[1:], "frailty"} <= set(page.locator("#graph text:visible").all_text_contents())
    assert page.locator(".adjustable tbody tr:visible").count() > 0
    assert page.locator(".card:visible").count() == 8
    assert page.locator(".control:visible, button:visible").count() == 0
