"""Proves each catalogue against the hidden tests, and the hidden tests against each catalogue."""

import re

from tdkit.authoring import Parts
from tdkit.course.materials import Materials
from tdkit.diagnosis import Diagnoser
from tdkit.diagnosis.search import Suspect, singles
from tdkit.grading.scoring import run_hidden_tests
from tdkit.grading.suite import Suite
from tdkit.verify.proof import Proof


def prove_catalogues(materials: Materials, suite: Suite) -> list[Proof]:
    sound = Proof("catalogues are right with no mistake in them")
    caught = Proof("catalogued mistakes lose marks, and are named")
    text = "\n".join(cell.source for cell in materials.cells if cell.kind == "markdown")
    headings = {heading.strip() for heading in re.findall(r"(?m)^#+ (.*)", text)}
    for name, catalogue in materials.catalogues.items():
        diagnoser = Diagnoser(catalogue, materials.reference(name))
        for habit in ({}, *catalogue.habits):
            failed = _failed(suite, name, diagnoser, habit)
            alike = diagnoser.behaves_rightly(catalogue.build(**habit))
            problem = f"it fails {sorted(failed)}" if failed else "" if alike else "it differs on a probe"
            sound.record(f"{name} built from {dict(habit)}", problem)
        for suspect in singles(catalogue):
            subject = f"{name}, {suspect.mistakes[0].id} as {dict(suspect.parts)}"
            caught.record(subject, _problem(suite, name, diagnoser, suspect, headings))
    distinct = {mistake.id for catalogue in materials.catalogues.values() for mistake in catalogue.mistakes}
    caught.detail = f"ways to make {len(distinct)} mistakes"
    return [sound, caught] if materials.catalogues else []


def _failed(suite: Suite, name: str, diagnoser: Diagnoser, parts: Parts) -> set[str]:
    function = diagnoser.catalogue.build(**parts)
    return run_hidden_tests(suite, name, lambda: function).failed


def _problem(suite: Suite, name: str, diagnoser: Diagnoser, suspect: Suspect, headings: set[str]) -> str:
    (mistake,) = suspect.mistakes
    if not (failed := _failed(suite, name, diagnoser, suspect.parts)):
        return "it earns full marks"
    diagnosis, _ = diagnoser.diagnose(diagnoser.catalogue.build(**suspect.parts), failed)
    if (named := [found.id for found in diagnosis.mistakes]) != [mistake.id]:
        return f"it is named {named}" if diagnosis.examples else "it passes every probe"
    if mistake.section and mistake.section not in headings:
        return f"the notebook has no heading {mistake.section!r}"
    return ""
