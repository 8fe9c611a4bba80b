"""index.html in Chromium, alone in a folder and with no network."""

import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"]


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture(params=[1280, 375], ids=["desktop", "phone"])
def page(request, browser, small_report, tmp_path):
    address = shutil.copyfile(small_report / "index.html", tmp_path / "index.html").as_uri()
    with browser.new_page(viewport={"width": request.param, "height": 800}, offline=True) as page:
        fetched, faults = [], []
        page.on("request", lambda each: fetched.append(each.url))
        page.on("console", lambda each: faults.append(each.text))
        page.goto(address)
        yield page
    assert (fetched, faults) == ([address], [])


def test_figures_and_maths_are_drawn_and_fit_the_screen(page):
    assert page.evaluate("[...document.images].map(each => each.naturalWidth > 0)") == [True] * 4
    top, bottom = (each.bounding_box() for each in page.locator("#lemma mfrac > *").all())
    assert top["y"] + top["height"] <= bottom["y"]
    assert page.locator("#lemma h2 .verdict").inner_text() == "supported"
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_the_map_and_the_contents_lead_to_their_pages(page):
    page.get_by_label("Theorem 2").click()
    assert abs(page.locator("#theorem").bounding_box()["y"]) < 2
    page.locator("nav").get_by_text("Lemma 1").click()
    assert abs(page.locator("#lemma").bounding_box()["y"]) < 2
    assert page.evaluate(
        "[...document.links].filter(a => !document.getElementById(a.hash.slice(1)))"
        ".map(a => a.getAttribute('href'))"
    ) == ["results.json"]


def test_a_users_text_makes_no_element(page):
    assert page.locator("b, i, u, #marked blockquote blockquote").count() == 0
    assert page.locator("h1").count() == page.locator("main > section").count() == 5
    assert page.locator("h1").first.inner_text().startswith("> # <b>bold</b> - `x` </details>")


def test_print_has_a_sheet_for_each_page_and_no_contents(page):
    page.emulate_media(media="print")
    assert not page.locator("nav").is_visible()
    assert page.pdf().count(b"/Type /Page\n") >= 5
