import pytest


class Tab:
    """A browser tab that keeps what should never happen in a report."""

    def __init__(self, page, folder):
        self.page, self.folder = page, folder
        self.requests, self.complaints = [], []
        page.on("request", lambda request: self.requests.append(request.url))
        page.on("console", lambda message: self.complaints.append(message.text))
        page.on("pageerror", lambda error: self.complaints.append(str(error)))
        page.on("dialog", lambda dialog: (self.complaints.append(dialog.message), dialog.dismiss()))

    def show(self, html):
        path = self.folder / "page.html"
        path.write_bytes(html)
        return self.open(path)

    def open(self, path):
        self.requests.clear()
        self.page.goto(path.as_uri())
        return self.page

    def unfold(self):
        self.page.evaluate(
            """async () => {
                document.querySelectorAll("details").forEach((details) => (details.open = true));
                await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
            }"""
        )

    def scrolls_sideways(self):
        return self.page.evaluate(
            "document.documentElement.scrollWidth > document.documentElement.clientWidth"
        )


@pytest.fixture(scope="module")
def context(browser):
    with browser.new_context(offline=True) as context:
        yield context


@pytest.fixture
def tab(context, tmp_path):
    with context.new_page() as page:
        yield Tab(page, tmp_path)
