"""An assignment's visible tests, run as the notebook will run them, and the hints that they can give."""

import contextlib
import io
import warnings
from typing import Any

from tdkit.authoring import Function, Mistake
from tdkit.blueprint import Blueprint
from tdkit.course.modules import activate, describe_fault
from tdkit.errors import UserError
from tdkit.handout.checking.cases import Case, Failure, collect, signature


class VisibleTests:
    def __init__(self, blueprint: Blueprint) -> None:
        self._blueprint = blueprint
        path = blueprint.assignment.autograder / "test_visible.py"
        self._name = path.relative_to(blueprint.assignment.course.root)
        activate(blueprint.assignment.course)
        try:
            self.source = path.read_text(encoding="utf-8-sig") if path.is_file() else ""
            self._code = compile(self.source, path, "exec")
            collect(self._code, "")
        except Exception as error:
            raise UserError(f"{self._name} cannot be loaded: {describe_fault(error)}") from error

    def cases(self, question: str) -> list[Case]:
        return collect(self._code, question)

    def run(self, question: str, function: Function) -> list[Failure | None]:
        with contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
            return [case.run(question, function) for case in self.cases(question)]

    def require_reference_to_pass(self, question: str) -> None:
        failures = self.run(question, self._blueprint.reference(question))
        for case, failure in zip(self.cases(question), failures, strict=True):
            if failure:
                raise UserError(
                    f"{self._name}: {case.test.__name__} would fail in the notebook, "
                    f"even for the reference {question}: {failure.message}"
                )

    def hints(self, question: str) -> list[dict[str, Any]]:
        """Each mistake's hint, with the signatures that it alone, of all in the catalogue, gives."""
        catalogue = self._blueprint.catalogues.get(question)
        if catalogue is None:
            return []
        suspects: dict[str, set[Mistake]] = {}
        for mistake, ways in catalogue.mistakes.items():
            for parts in ways:
                failures = self.run(question, catalogue.build(**parts))
                if any(failures):
                    suspects.setdefault(signature(failures), set()).add(mistake)
        telling = {
            mistake: [seen for seen, found in suspects.items() if found == {mistake}]
            for mistake in catalogue.mistakes
        }
        return [{"text": hint_text(mistake), "seen": seen} for mistake, seen in telling.items() if seen]


def hint_text(mistake: Mistake) -> str:
    reread = f"Reread '{mistake.section}'." if mistake.section else ""
    return " ".join(
        f"These results point to a common mistake. {mistake.title} {mistake.hint} {reread}".split()
    )
