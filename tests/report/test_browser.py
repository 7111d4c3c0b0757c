"""The page in a real browser."""

import os
import shutil

import pytest

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        pytest.skip("There is no chromium on PATH")
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        # Chromium will not start as root with its sandbox on. Playwright then passes --no-sandbox.
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET, chromium_sandbox=not is_root)


@pytest.fixture(scope="module")
def address(marked_up, tmp_path_factory):
    model, X, labels = marked_up
    path = tmp_path_factory.mktemp("page") / "report.html"
    ids = ["</table><script>alert(2)</script>", "Zoë", *(f"leaf-{row}" for row in range(2, len(X)))]
    model.report(path, X, ids=ids, labels=labels, title="<u>Leaves</u>")
    return path.as_uri()


@pytest.fixture
def page(browser, address):
    """Fails any test in which the page complains, opens a dialog or asks for anything but itself."""
    page, events = browser.new_page(), []
    for event in ("console", "pageerror", "dialog"):
        page.on(event, lambda happening: events.append(happening))
    page.on("request", lambda request: request.url.startswith("data:") or events.append(request.url))
    page.goto(address)
    yield page
    page.close()
    assert events == [address]


def column(page, at):
    return page.locator(f"#list tbody tr:visible td:nth-child({at})").all_inner_texts()


def test_pictures_load_and_markup_stays_text(page, marked_up):
    assert page.inner_text("h1") == "<u>Leaves</u>"
    assert all(label in page.inner_text("#concepts") for label in set(marked_up[2]))
    assert page.locator("script").count() == 1 and page.locator("hr, blink, img[src=x]").count() == 0
    widths = page.evaluate("[...document.images].map(image => image.naturalWidth)")
    assert len(widths) >= 2 and all(widths)


@pytest.mark.parametrize(
    ("query", "found"), [("zoe", "Zoë"), ("alert(2)", "</table><script>alert(2)</script>")]
)
def test_search_finds_a_case_which_opens(page, query, found):
    page.fill("#search", query)
    assert column(page, 1) == [found]
    bars = page.locator("#list tr:visible .bars")
    assert not bars.is_visible()
    page.click("#list tr:visible summary")
    assert bars.is_visible() and "usually" in bars.inner_text()
    page.fill("#search", "no such thing")
    assert column(page, 1) == [] and page.inner_text("#shown") == "No listed case matches"


def test_sorting_filtering_and_paging(page):
    doubtful_first = column(page, 1)
    assert len(doubtful_first) == 25 and column(page, 4)[0] != "typical"
    for descending in (False, True):
        page.click("#list th:has-text('membership') button")
        memberships = list(map(float, column(page, 5)))
        assert memberships == sorted(memberships, reverse=descending)
    page.click("#list th:has-text('membership') button")
    assert column(page, 1) == doubtful_first
    page.select_option("#status", "typical")
    page.click("#more")
    assert set(column(page, 4)) == {"typical"} and len(column(page, 4)) > 25


def test_it_fits_a_phone_and_prints(page):
    page.set_viewport_size({"width": 360, "height": 740})
    page.click("#list tr:visible summary")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.emulate_media(media="print")
    assert not page.is_visible("#search") and page.is_visible("#shown") and page.is_visible("#map img")
