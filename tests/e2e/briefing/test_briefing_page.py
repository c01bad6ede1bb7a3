"""The briefing's page, driven in headless Chromium with the network off."""

import math

import pytest
from playwright.sync_api import expect

from harness.briefing import chromium, find_chromium

ROWS = "#list .story"


@pytest.fixture(scope="module")
def browser():
    if not find_chromium():
        pytest.skip("Chromium is not installed; scripts/setup --dev says how")
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def open_page(browser):
    """Opens a namespace's page. No script may fail, and nothing but the page may be requested."""
    troubles = []

    def open_page(programs, **options):
        path = programs.folder / "page.html"
        if not path.exists():
            programs.run("foresail", "briefing", "--html", path)
        page = browser.new_page(offline=True, **options)
        page.on("pageerror", troubles.append)
        page.on("console", lambda message: troubles.append(message.text))
        page.on("request", lambda request: request.url == path.as_uri() or troubles.append(request.url))
        page.goto(path.as_uri())
        return page

    yield open_page
    assert not troubles


def listed(page, selector=ROWS):
    return page.locator(selector).evaluate_all("nodes => nodes.map(node => node.dataset.id)")


def open_every_story(page):
    page.locator(".story").evaluate_all("rows => rows.forEach(row => row.open = true)")
    expect(page.locator(".inside")).to_have_count(page.locator(".story").count())


def test_a_mark_stands_in_its_sector_and_ring_and_opens_its_story(open_page, made_up):
    page = open_page(made_up)

    def place(story):
        x, y, size = page.locator(f".mark[data-id={story}]").evaluate(
            "g => { const m = g.transform.baseVal[0].matrix; return [m.e, m.f, g.children[1].r.baseVal.value] }"
        )
        rings = page.locator(".ring").evaluate_all("rings => rings.map(ring => ring.r.baseVal.value)")
        domain = page.locator(".domain").nth(int(math.degrees(math.atan2(x, -y)) % 360 // 60)).text_content()
        return domain, 1 + sum(math.hypot(x, y) > radius for radius in rings), size

    assert place("tea")[:2] == ("Social", 3) and place("awkward0")[:2] == ("Political", 1)
    assert place("strike")[:2] == ("Economic", 1) and place("strike")[2] > place("tea")[2]

    page.locator(".mark[data-id=strike]").click()
    inside = page.locator("#list [data-id=strike] .inside")
    for words in (
        "Reads as Emerging Issue",
        "3 publishers and 1 copy, in English, Korean",
        "Weak Signal from report 1",
    ):
        expect(inside).to_contain_text(words)
    expect(inside.locator("blockquote")).to_contain_text("from <b>one</b> supplier")
    expect(inside.get_by_role("link", name="Open the filing")).to_have_attribute("href", "https://sec.example/10-k")
    expect(inside.get_by_role("link")).to_have_count(5)


def test_filters_and_search_drive_the_list_and_the_radar(open_page, made_up):
    page = open_page(made_up)
    page.get_by_role("checkbox", name="Trend 2").check()
    assert listed(page) == ["orders", "old"] and sorted(listed(page, ".mark")) == ["old", "orders"]
    page.get_by_label("Ticker", exact=True).select_option("KTL")
    assert listed(page) == ["orders"]

    page.get_by_role("button", name="Clear").click()
    assert len(listed(page)) == 7
    for words, found in [("파업", ["strike"]), ("TOAST quarter", ["results"]), ("zebra", [])]:
        page.get_by_label("Search").fill(words)
        assert listed(page) == found
    expect(page.locator("#found")).to_have_text("Nothing matches.")


def test_headlines_stay_text_and_only_web_links_are_links(open_page, made_up):
    page = open_page(made_up)
    open_every_story(page)
    for i, title in enumerate(made_up.awkward):
        assert page.locator(f"#list [data-id=awkward{i}] .headline").text_content() == title
    assert page.evaluate("window.ran") is None and page.locator("img").count() == 0
    links = page.locator("main a").evaluate_all("links => links.map(link => link.protocol)")
    assert set(links) == {"http:", "https:"}


def test_the_tickers_the_funnel_and_the_failed_feeds(open_page, made_up):
    page = open_page(made_up)
    expect(page.locator("#watched [data-ticker=QUIET]")).to_contain_text("no news")
    for words in ("bearish −0.40", "−1.20 in 24 h", "Strike halts"):
        expect(page.locator("#moved [data-ticker=KTL]")).to_contain_text(words)
    expect(page.locator(".stage b")).to_have_text(["15", "11", "8", "7"])
    expect(page.locator("#feeds li")).to_contain_text("failing")


def test_the_examples_open_with_their_themes_and_list_every_signal(open_page, examples):
    page = open_page(examples)
    expect(page.locator("main > section").first.locator("h3")).to_have_text(
        ["Crewless ships", "Voice cloning", "New energy"]
    )
    page.get_by_role("button", name="Show more").click()
    assert page.locator("#found").text_content().startswith(f"{len(listed(page))} signals")
    shapes = page.locator("#types path").evaluate_all("paths => paths.map(path => path.getAttribute('d'))")
    assert len(set(shapes)) == 8


def test_nothing_overflows_a_phone(open_page, made_up, examples):
    for programs in (made_up, examples):
        page = open_page(programs, viewport={"width": 340, "height": 700})
        open_every_story(page)
        assert page.evaluate("document.documentElement.scrollWidth") == 340


def test_dark_mode_is_dark_but_print_is_not(open_page, made_up):
    page = open_page(made_up, color_scheme="dark")
    lightness = "name => Math.max(...getComputedStyle(document.body)[name].match(/\\d+/g))"
    assert page.evaluate(lightness, "backgroundColor") < 50 and page.evaluate(lightness, "color") > 200

    page.emulate_media(media="print")
    assert page.evaluate(lightness, "backgroundColor") == 255 and page.evaluate(lightness, "color") < 50
    expect(page.get_by_label("Search")).to_be_hidden()
    expect(page.locator("#list .printed").first).to_be_visible()
