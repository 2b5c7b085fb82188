import shutil

import pytest

from tests.support import Kit


@pytest.fixture
def kit(tmp_path):
    """A private copy of the course, with the command line run inside it."""
    return Kit.copy_to(tmp_path / "course")


@pytest.fixture(scope="session")
def browser():
    """Real Chromium: the system's if there is one, else Playwright's own."""
    from playwright.sync_api import sync_playwright

    names = ("chromium", "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=path, args=["--disable-quic"])
        yield chromium
        chromium.close()
