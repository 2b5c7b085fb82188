"""Serves nbgrader's own formgrader, and no other part of Jupyter's interface, on loopback behind a token."""

import os
import secrets
from collections.abc import Callable
from pathlib import Path

from jupyter_server.serverapp import ServerApp
from traitlets.config import Config


def serve(folder: Path, page: str, *, port: int, open_browser: bool, announce: Callable[[str], None]) -> None:
    """Runs until Ctrl-C. `announce` gets the address of `page`, token and all, once it is being served."""
    # Formgrader takes the current folder for the course, and reads nbgrader_config.py there.
    os.chdir(folder)
    token = secrets.token_hex(24)
    settings = {
        "ip": "127.0.0.1",
        "port": port,
        "root_dir": str(folder),
        "default_url": page,
        "open_browser": open_browser,
        "jpserver_extensions": {"nbgrader.server_extensions.formgrader": True},
        "reraise_server_extension_failures": True,
        "terminals_enabled": False,
        "allow_root": True,
        "answer_yes": True,
        "log_level": "ERROR",
    }
    # Formgrader's handlers would leave the login cookie with no path, and its own requests without it.
    identity = {"token": token, "cookie_options": {"path": "/", "samesite": "Lax"}}
    server = _Server(config=Config({"ServerApp": settings, "IdentityProvider": identity}))
    server.initialize([], find_extensions=False)
    server.io_loop.add_callback(announce, f"http://127.0.0.1:{server.port}{page}?token={token}")
    server.start()


class _Server(ServerApp):
    def load_config_file(self, *args: object, **kwargs: object) -> None:
        """A personal Jupyter setting must not open student data to the network or drop the token."""
