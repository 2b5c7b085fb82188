import re
import socket
import subprocess
import sys
from contextlib import ExitStack

import pytest

from tests.gradebook.conftest import desk  # noqa: F401


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


class Room:
    """Real `tdkit mark` processes, and markers' browsers. It keeps what should never happen on a page."""

    def __init__(self, root, browser, stack):
        self._root, self._browser, self._stack = root, browser, stack
        self.port, self.complaints = free_port(), []

    def start(self, *options, assignment="hw1"):
        command = [
            sys.executable,
            "-P",
            "-m",
            "tdkit",
            "mark",
            assignment,
            "--no-browser",
            "--port",
            str(self.port),
        ]
        self.server = self._stack.enter_context(
            subprocess.Popen([*command, *options], cwd=self._root, stdout=subprocess.PIPE, text=True)
        )
        self._stack.callback(self.server.kill)
        return re.search(r"http\S+", self.server.stdout.readline())[0]

    def kill(self):
        self.server.kill()
        self.server.wait()

    def open(self, address, name=None, **options):
        context = self._stack.enter_context(self._browser.new_context(**options))
        context.on("weberror", lambda error: self.complaints.append(str(error.error)))
        context.on("request", lambda sent: "//127.0.0.1:" in sent.url or self.complaints.append(sent.url))
        page = context.new_page()
        page.goto(address)
        if name:
            page.keyboard.type(f"{name}\n")
        page.wait_for_selector("#items li")
        return page


@pytest.fixture
def room(desk, browser):  # noqa: F811
    with ExitStack() as stack:
        room = Room(desk.root, browser, stack)
        yield room
        assert not room.complaints
