"""The HTML in Chromium, if one is on the PATH."""

import json
import re
import shutil

import numpy as np
import pandas as pd
import pytest

import pcareport

ODD_NAME = "</script><b>A&B</b><!-- \"店'"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    path = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "chrome"])), None)
    if path is None:
        pytest.skip("Chromium is not installed")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture(scope="module")
def report(shops, tmp_path_factory):
    frame, _ = shops((20, 15, 10))
    frame.loc[:2, "shop"] = ["サッポロ店", "Ｋｏｂｅ", ODD_NAME]
    path = tmp_path_factory.mktemp("explorer") / "shops.html"
    pcareport.report(frame, path, lang="en", rank="PC1", k=3)
    return path, pcareport.analyze(frame, k=3).scores


@pytest.fixture
def opened(browser):
    """Opens a file, and fails on any script error, refusal by the policy, or request."""
    contexts, trouble = [], []

    def open_page(path, **settings):
        contexts.append(browser.new_context(viewport={"width": 1000, "height": 1300}, **settings))
        page = contexts[-1].new_page()
        page.on("pageerror", trouble.append)
        page.on("console", trouble.append)
        page.on("request", lambda sent: sent.url == path.as_uri() or trouble.append(sent.url))
        page.goto(path.as_uri())
        page.wait_for_load_state("networkidle")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert trouble == []


def places(page):
    centre = "box => [box.x + box.width / 2, -box.y - box.height / 2]"
    script = f"dots => dots.map(dot => dot.getBoundingClientRect()).map({centre})"
    return np.array(page.locator(".dot").evaluate_all(script))


def named(page):
    return page.locator(".card b").text_content()


def test_pointing_at_a_dot_names_it(opened, report):
    path, scores = report
    page = opened(path)
    for at in (2, scores["PC1"].argmax(), scores["PC2"].argmin()):
        page.locator(".dot").nth(int(at)).hover(force=True)
        assert named(page) == scores.index[at]
        assert f"{abs(scores['PC1'].iloc[at]):.2f}" in page.inner_text(".card")


def test_the_search_minds_neither_case_nor_width_nor_kana(opened, report):
    page = opened(report[0])
    for typed, name in {"さっぽろ": "サッポロ店", "kobe": "Ｋｏｂｅ", "<b>a&": ODD_NAME}.items():
        page.get_by_role("searchbox").fill(typed)
        assert named(page) == name
    page.get_by_role("searchbox").fill("shop 01")
    assert "10 found" in page.get_by_role("status").inner_text()
    page.keyboard.press("Enter")
    page.keyboard.press("Enter")
    assert named(page) == "Shop 011"
    page.get_by_role("searchbox").fill("Atlantis")
    assert "No such name" in page.get_by_role("status").inner_text()
    assert page.locator(".card").is_hidden()


def test_the_axes_can_be_chosen_and_never_coincide(opened, report):
    path, scores = report
    page = opened(path)
    for chosen, plane in (("PC3", ("PC1", "PC3")), ("PC1", ("PC3", "PC1"))):
        page.get_by_role("combobox", name="Up").select_option(label=chosen)
        for drawn, axis in zip(places(page).T, plane, strict=True):
            assert np.corrcoef(drawn, scores[axis])[0, 1] > 0.999


def test_the_arrow_keys_step_through_the_dots(opened, report):
    path, scores = report
    page = opened(path)
    for _ in range(4):  # the search, two choosers, the map
        page.keyboard.press("Tab")
    page.keyboard.press("ArrowRight")
    assert named(page) == scores["PC1"].idxmin()
    page.keyboard.press("ArrowLeft")
    assert named(page) == scores["PC1"].idxmax()


def test_a_table_sorts_by_number_both_ways_and_back(opened, report):
    table = opened(report[0]).locator("table.sortable", has_text="Communality").first

    def column():
        cells = table.locator("tbody td:nth-child(2)").all_text_contents()
        return [float(cell.replace("−", "-")) for cell in cells]

    start = column()
    assert min(start) < 0 < max(start)
    for expected in (sorted(start, reverse=True), sorted(start), start):
        table.get_by_role("button").nth(1).press("Enter")
        assert column() == expected


def test_without_scripts_and_on_paper_the_printed_map_stands(opened, report):
    printed = opened(report[0])
    assert printed.locator("#figure-map > svg").is_hidden()
    printed.emulate_media(media="print")
    for page in (opened(report[0], java_script_enabled=False), printed):
        assert page.locator("#figure-map > svg").is_visible()
        assert page.get_by_role("searchbox").count() == 0


def test_any_of_thousands_of_rows_is_found(opened, planted, tmp_path):
    frame = planted(n=8_000)
    frame.insert(0, "shop", [f"Shop {number:04}" for number in range(8_000)])
    pcareport.report(frame, tmp_path / "many.html", lang="en", style="brief")
    page = opened(tmp_path / "many.html")
    for name in frame.shop[4_001:4_005]:
        page.get_by_role("searchbox").fill(name)
        assert named(page) == name


def test_anonymous_rows_have_neither_names_nor_their_order(shops, tmp_path):
    frame, _ = shops()
    people = pd.Series([f"person{number}@example.org" for number in range(len(frame))])
    pcareport.report(frame.assign(shop=people), tmp_path / "people.html", lang="en")
    page = (tmp_path / "people.html").read_text("utf-8")
    rows = json.loads(re.search('id="explorer-data">(.*?)</script>', page)[1])["rows"]
    assert "example.org" not in page
    assert rows["names"] == []
    assert rows["points"][0] == sorted(rows["points"][0])
