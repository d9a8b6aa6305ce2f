"""People in Chromium. With TEST_SCREENSHOTS naming a folder, every page checked is saved there."""

import os
import shutil
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import sync_playwright

PHONE, DESKTOP = 360, 1280
LATENCY_MS = 400
# Describing every element that passes takes far longer than the checks do.
AXE_OPTIONS = {"preload": False, "resultTypes": ["violations"]}
# Chromium notes it on a refused page that opens at a panel, where site.js moves the focus instead.
HARMLESS = "Autofocus processing was blocked"
# Each text that is drawn under 12 px, allowing for the scale of a picture.
SMALL_TEXT = """() => [...document.querySelectorAll("body *")].filter((part) => {
    const hasText = [...part.childNodes].some((node) => node.nodeType === 3 && node.data.trim());
    if (!hasText || !part.checkVisibility()) return false;
    const { a = 1, b = 0 } = part.getScreenCTM?.() ?? {};
    return parseFloat(getComputedStyle(part).fontSize) * Math.hypot(a, b) < 11.95;
}).map((part) => part.outerHTML.slice(0, 90)).slice(0, 3)"""
# The site's security policy would refuse a <style>.
HOLD_STILL = """() => {
    document.adoptedStyleSheets = [new CSSStyleSheet()];
    document.adoptedStyleSheets[0].replaceSync("* { animation: none !important }");
}"""


@contextmanager
def launched():
    # The shell is the same engine, for little over half the CPU.
    path = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    if path is None:
        pytest.skip("There is no chromium-headless-shell or chromium on PATH.")
    with (
        sync_playwright() as playwright,
        closing(playwright.chromium.launch(executable_path=path)) as browser,
    ):
        yield browser


def slow_down(page):
    line = page.context.new_cdp_session(page)
    line.send("Network.enable")
    speeds = {"downloadThroughput": -1, "uploadThroughput": -1}
    line.send(
        "Network.emulateNetworkConditions", {"offline": False, "latency": LATENCY_MS, **speeds}
    )


class Visitor:
    def __init__(self, browser, width, complaints, **options):
        self.width = width
        viewport = {"width": width, "height": 800}
        self.page = browser.new_page(viewport=viewport, timezone_id="Asia/Tokyo", **options)
        self.page.set_default_timeout(60_000)
        self.page.on("console", lambda said: HARMLESS in said.text or complaints.append(said.text))
        self.page.on("pageerror", complaints.append)

    def press(self, name, role="button"):
        """By keyboard: focus must be able to land on it, and Enter must work it."""
        control = self.page.get_by_role(role, name=name).first
        control.press("Enter")
        self.page.wait_for_load_state()

    def follow(self, name):
        self.press(name, "link")

    def unfold(self, *names):
        for name in names:
            fold = self.page.locator(f"#fold-{name}")
            if fold.get_attribute("open") is None:
                fold.locator("> summary").press("Enter")

    @property
    def height(self):
        return self.page.evaluate("document.documentElement.scrollHeight")

    def fill(self, **fields):
        for name, text in fields.items():
            self.page.locator(f"#id_{name}").fill(text)

    def check(self, name):
        """No sideways scroll or tiny text at either width; nothing serious by axe at their own."""
        self.page.wait_for_load_state()
        # Text that is still fading in has too little contrast.
        self.page.evaluate(HOLD_STILL)
        for width in sorted((PHONE, DESKTOP), key=lambda width: width == self.width):
            self.page.set_viewport_size({"width": width, "height": 800})
            if folder := os.environ.get("TEST_SCREENSHOTS"):
                self.page.screenshot(path=Path(folder, f"{name}-{width}.png"), full_page=True)
            assert self.page.evaluate("document.documentElement.scrollWidth") <= width, name
            assert self.page.evaluate(SMALL_TEXT) == [], (name, width)
        found = Axe().run(self.page, options=AXE_OPTIONS).response["violations"]
        self.page.evaluate("document.adoptedStyleSheets = []")
        serious = [
            (
                violation["id"],
                violation["nodes"][0]["html"],
                violation["nodes"][0]["failureSummary"],
            )
            for violation in found
            if violation["impact"] in ("serious", "critical")
        ]
        assert not serious, (name, serious)
