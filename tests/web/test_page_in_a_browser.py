"""The four jobs, done in Chromium as a user would do them."""

import shutil
from pathlib import Path
from urllib.parse import urlencode

import pytest
from axe_playwright_python.base import AXE_SCRIPT
from page_client import LONG_COUNT
from playwright.sync_api import expect, sync_playwright

CHROMIUM = shutil.which("chromium")
PATIENCE = 180_000
"""Milliseconds, which allow for compiling a kernel on a busy machine."""
WIDTHS = {"desktop": 1200, "phone": 360}
MARKUP = "<img src=x onerror=alert(1)>"

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="the page is not tested: no chromium on PATH")
expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="module")
def tab():
    with sync_playwright() as playwright:
        flags = ["--disable-gpu", "--disable-quic", "--disable-software-rasterizer"]
        page = playwright.chromium.launch(executable_path=CHROMIUM, args=flags).new_page()
        page.set_default_timeout(PATIENCE)
        yield page


class Screen:
    """One job's part of the page."""

    def __init__(self, page, address):
        self.page, self.address = page, address
        self.section = page.locator("section:not([hidden])")
        self.verdict = self.section.locator(".verdict")

    def open(self, job, width="desktop", **fields):
        self.page.set_viewport_size({"width": WIDTHS[width], "height": 600})
        state = {"job": job} | {f"{job}.{name}": text for name, text in fields.items()}
        self.page.goto(f"{self.address}#{urlencode(state)}")
        expect(self.section).to_have_id(job)

    def wait(self):
        expect(self.section).not_to_have_attribute("aria-busy", "true")

    def field(self, name):
        return self.section.locator(f"[name={name}]")

    def press(self, text):
        self.section.locator("button, a").get_by_text(text, exact=True).click()

    def download(self, text):
        with self.page.expect_download() as download:
            self.press(text)
        return Path(download.value.path()).read_bytes()

    def marked(self, mark):
        cells = self.section.locator(f".answer .cell.{mark}")
        return cells.evaluate_all("cells => cells.map(cell => Number(cell.dataset.cell))")

    def check_access(self):
        """Nothing may stick out sideways, and axe-core may find no serious fault."""
        self.wait()
        assert self.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(AXE_SCRIPT)
        options = {"resultTypes": ["violations"], "preload": False}
        faults = self.page.evaluate("async it => (await axe.run(it)).violations", options)
        assert [fault for fault in faults if fault["impact"] in ("serious", "critical")] == []


@pytest.fixture
def screen(tab, server):
    complaints = []

    def console(message):
        if message.type == "error":
            complaints.append(message.text)

    def request(made):
        if not made.url.removeprefix("blob:").startswith(server.address):
            complaints.append(made.url)

    def thrown(error):
        complaints.append(error.message)

    listeners = {"console": console, "request": request, "pageerror": thrown}
    for event, listener in listeners.items():
        tab.on(event, listener)
    yield Screen(tab, server.address)
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert complaints == []


@pytest.mark.parametrize("width", WIDTHS)
def test_solve_by_keyboard(screen, width):
    screen.open("solve", width)
    screen.wait()
    expect(screen.verdict).to_have_text("Sum 15. This is the only completion.")
    keys = screen.page.keyboard
    screen.section.locator(".editor input").first.focus()
    for key in "2", "ArrowDown", "ArrowRight", "ArrowRight", "1", "Enter":
        keys.press(key)
    expect(screen.section.locator(".answer svg")).to_have_accessible_name(
        "Row 1: 2, 7, 6. Row 2: 9, 5, 1. Row 3: 4, 3, 8."
    )
    screen.section.get_by_text("Steps", exact=True).press("Enter")
    expect(screen.section.locator(".next")).to_be_focused()
    for _ in range(3):
        keys.press("Enter")
    expect(screen.section.locator(".now")).to_contain_text("Step 3 of 8. Row 2")
    expect(screen.section.locator(".now")).to_be_in_viewport()
    assert (screen.marked("lit"), screen.marked("to-come")) == ([3, 4, 5], [1, 2, 6, 7, 8])
    screen.check_access()


@pytest.mark.parametrize("width", WIDTHS)
def test_count(screen, width):
    screen.open("count", width)
    expect(screen.verdict).to_contain_text("47 distinct, 376 raw")
    screen.field("family").select_option("triangle")
    screen.press("Count")
    expect(screen.verdict).to_contain_text("4 distinct, 24 raw")
    expect(screen.section.locator(".gallery svg")).to_have_count(4)
    expect(screen.section.locator(".chart rect")).to_have_count(4)
    assert screen.download("Download the table").startswith(b"sum,raw,distinct\n9,6,1\n")
    screen.check_access()


@pytest.mark.parametrize("width", WIDTHS)
def test_build(screen, width):
    screen.open("build", width)
    screen.field("size").fill("4")
    expect(screen.verdict).to_contain_text("both confirm that it is magic, with sum 34")
    expect(screen.section.locator(".stages figcaption").first).to_have_text("Reading order")
    expect(screen.section.locator("code")).to_have_text("frenicle construct 4")
    screen.check_access()


@pytest.mark.parametrize("width", WIDTHS)
def test_worksheets(screen, width):
    screen.open("sheets", width, number="2", title=width)
    expect(screen.section.locator("code")).to_contain_text(f"--title {width}")
    screen.field("title").fill(MARKUP)
    expect(screen.section.locator("code")).to_contain_text(MARKUP)
    expect(screen.section.locator(".pages img").first).not_to_have_js_property("naturalWidth", 0)
    assert screen.download("Download the PDF").startswith(b"%PDF")
    screen.check_access()


def test_a_pasted_question_outlasts_an_error_and_a_reload(screen):
    screen.open("solve")
    screen.wait()
    question = "The magic number is 18.\n4 _ _\n_ _ 7\n_ _ _"
    screen.field("grid").fill(question)
    screen.field("values").fill(MARKUP)
    screen.press("Complete")
    expect(screen.section.locator(".pair:has([name=values]) + .error")).to_contain_text("<img")
    expect(screen.section.locator("img")).to_have_count(0)
    expect(screen.field("values")).to_have_value(MARKUP)
    screen.field("values").clear()
    screen.page.reload()
    expect(screen.verdict).to_contain_text("Sum 18")
    expect(screen.field("grid")).to_have_value(question)
    screen.section.locator(".editor input").last.fill("8 1/2")
    expect(screen.field("sum")).to_have_value("18")
    screen.press("Complete")
    expect(screen.verdict).to_contain_text("Impossible")
    assert 8 in screen.marked("conflict")


def test_a_figure_is_pasted_typed_into_and_checked(screen):
    screen.open("solve")
    screen.wait()
    screen.field("grid").fill("1\n6 5\n2 4 3")
    expect(screen.section.locator("label:has([name=grid]) + .error")).to_contain_text("triangle")
    screen.field("family").select_option("triangle")
    boxes = screen.section.locator(".editor input")
    expect(boxes.nth(1)).to_have_value("6")
    boxes.nth(4).fill("3")
    boxes.nth(5).fill("4")
    screen.press("Check")
    expect(screen.verdict).to_contain_text("Not a magic triangle")
    assert screen.marked("fault")


@pytest.mark.thorough
def test_a_long_count_can_be_stopped(screen):
    screen.open("count", **LONG_COUNT)
    expect(screen.section.locator("progress")).to_be_visible()
    screen.press("Stop")
    expect(screen.section.locator(".status")).to_have_text("Stopped, with no answer.")
    expect(screen.verdict).to_have_count(0)
