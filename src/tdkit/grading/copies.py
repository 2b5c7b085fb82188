"""Runs copies of a student's answers, changed or not, apart from their notebook."""

import ast
import re

from tdkit.course.materials import Materials
from tdkit.course.names import bound_names
from tdkit.sandbox.child import Child
from tdkit.sandbox.remote import RemoteFunction
from tdkit.sandbox.server import Server
from tdkit.sandbox.watch import Allowance

MAX_LINES_RUN = 5000


class CopyRunner:
    """One student's child, which is made again if it has to be stopped."""

    def __init__(self, server: Server) -> None:
        self._server = server
        self._child: Child | None = None

    def function(
        self, name: str, source: str, max_lines: int = MAX_LINES_RUN, share: float = 1
    ) -> RemoteFunction:
        """It gets this share of a question's time."""
        if not (self._child and self._child.alive):
            self._child = Child(self._server, Allowance(0), {})
        self._child.allowance = Allowance(self._server.limits.question_seconds * share)
        return RemoteFunction(self._child, name, source, max_lines)

    def close(self) -> None:
        if self._child:
            self._child.close()


def imports_for(materials: Materials, code: str) -> str:
    """Those of the handout's that an answer may rely on."""
    statements = (node for cell in materials.cells for node in cell.statements)
    imports = [node for node in statements if isinstance(node, ast.Import | ast.ImportFrom)]
    words = {"*", *re.findall(r"\w+", code)}
    return "".join(f"{ast.unparse(node)}\n" for node in imports if words.intersection(bound_names(node)))
