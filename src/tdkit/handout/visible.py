"""An assignment's visible tests, run as the notebook will run them, and the hints that they can give."""

import contextlib
import io
import warnings
from itertools import combinations
from pathlib import Path
from typing import Any

from tdkit.authoring import Catalogue, Function, Mistake
from tdkit.course.data import among_files
from tdkit.course.materials import Materials
from tdkit.course.modules import activate, describe_fault, time_limit
from tdkit.course.reference import reference_notebook
from tdkit.course.samples import load_samples
from tdkit.diagnosis.search import combined, singles
from tdkit.diagnosis.variants import variants_of
from tdkit.errors import UserError
from tdkit.handout.checking.cases import Case, Failure, collect, signature
from tdkit.sandbox.calls import Stopped


class ReferenceFailsCheck(UserError):
    def __init__(self, file: Path, test: str, cause: str) -> None:
        super().__init__(f"{file}: {test} would fail in the notebook, even for the reference {cause}")
        self.test, self.cause = test, cause


class VisibleTests:
    def __init__(self, materials: Materials) -> None:
        self._materials = materials
        path = materials.assignment.autograder / "test_visible.py"
        self._name = path.relative_to(materials.assignment.course.root)
        activate(materials.assignment.course)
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
            assignment = self._materials.assignment
            with among_files(assignment):
                form = self._materials.questions[question].form
                names = None if form == "function" else vars(reference_notebook(assignment, question))
                return [case.run(question, function, names, form) for case in self.cases(question)]

    def require_reference_to_pass(self, question: str) -> None:
        reference = self._materials.reference(question)
        try:
            with time_limit(self._materials.assignment.patience):
                failures = self.run(question, reference)
        except Stopped as stop:
            raise UserError(f"In {self._name} the reference {question} {stop}.") from None
        for case, failure in zip(self.cases(question), failures, strict=True):
            if failure:
                raise ReferenceFailsCheck(self._name, case.test.__name__, f"{question}: {failure.message}")

    def hints(self, question: str) -> list[dict[str, Any]]:
        """Each hint, with the signatures that only its mistake gives, or failing that only its pair."""
        try:
            causes = self._causes(question)
        except Exception:
            # A broken catalogue costs only its hints. `verify` says what is wrong with it.
            return []
        hints: dict[str, list[str]] = {}
        for seen, (mistakes, *others) in causes.items():
            if not others:
                hints.setdefault(hint_text(*mistakes), []).append(seen)
        return [{"text": text, "seen": seen} for text, seen in hints.items()]

    def _causes(self, question: str) -> dict[str, set[tuple[Mistake, ...]]]:
        variants = variants_of(self._materials, question)
        own = getattr(self._materials.mistakes, "CATALOGUES", {}).get(question)
        catalogue = own or Catalogue(variants.build, variants.ways, ())
        alone = singles(catalogue)
        # Every pair would take too long, and the samples say which ones students make.
        samples = load_samples(self._materials.assignment).get(question, ())
        seen_together = [set(sample.mistakes or ()) for sample in samples]
        pairs = (pair for pair in combinations(alone, 2) if {s.mistakes[0].id for s in pair} in seen_together)
        causes: dict[str, set[tuple[Mistake, ...]]] = {}
        for suspects in (list(filter(None, map(combined, pairs))), alone):
            found: dict[str, set[tuple[Mistake, ...]]] = {}
            for suspect in suspects:
                if any(failures := self.run(question, catalogue.build(**suspect.parts))):
                    found.setdefault(signature(failures), set()).add(suspect.mistakes)
            causes |= found
        return causes


def hint_text(*mistakes: Mistake) -> str:
    parts = [f"These results point to {'a common mistake' if len(mistakes) == 1 else 'two common mistakes'}."]
    for mistake in mistakes:
        parts += [mistake.title, mistake.hint, f"Reread '{mistake.section}'." if mistake.section else ""]
    return " ".join(" ".join(parts).split())
