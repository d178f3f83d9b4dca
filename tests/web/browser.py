"""A real Chromium for the page's tests and pictures. It reaches nothing but loopback."""

from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from spar_clients.bench.browser import PHONE, QUIET, chromium_path

__all__ = ["LAPTOP", "PHONE", "chromium", "chromium_path"]
LAPTOP = {"viewport": {"width": 1280, "height": 720}}


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium_path(), args=QUIET)
        try:
            yield browser
        finally:
            browser.close()
