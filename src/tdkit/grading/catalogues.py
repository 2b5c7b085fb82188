"""Each question's catalogue: the author's own, or the one that follows from the reference and the tests."""

from contextlib import suppress
from functools import cache

from tdkit.course.materials import Materials
from tdkit.diagnosis import Diagnoser
from tdkit.diagnosis.from_reference import ReferenceCatalogue
from tdkit.diagnosis.variants import Variants, variants_of
from tdkit.grading.recording import QuestionTests
from tdkit.grading.suite import Suite


class Diagnosers:
    """Each is made when an answer first needs it, and serves the rest of the class."""

    def __init__(self, materials: Materials, suite: Suite) -> None:
        self._materials = materials
        self.tests = cache(lambda name: QuestionTests(suite, name, materials.reference(name)))
        self.authors = cache(self._authors)
        self.derived = cache(self._derived)
        self.unaided = cache(self._unaided)

    def has_one(self, name: str) -> bool:
        """Only a function that gives plain data has a catalogue."""
        if name not in self._materials.function_questions:
            return False
        self.tests(name).hidden_calls()
        return not self.tests(name).gives_objects

    def best(self, name: str) -> Diagnoser:
        """A broken mistakes.py costs students only its names. `verify` says what is wrong with it."""
        with suppress(Exception):
            if authors := self.authors(name):
                return authors
        return self.derived_or_unaided(name)

    def derived_or_unaided(self, name: str) -> Diagnoser:
        with suppress(Exception):
            return self.derived(name)
        return self.unaided(name)

    def _authors(self, name: str) -> Diagnoser | None:
        catalogue = getattr(self._materials.mistakes, "CATALOGUES", {}).get(name)
        return catalogue and Diagnoser(catalogue, self._materials.reference(name))

    def _derived(self, name: str) -> Diagnoser:
        probes = getattr(self._materials.mistakes, "PROBES", {}).get(name, ())
        variants = variants_of(self._materials, name)
        return Diagnoser(ReferenceCatalogue(variants, self.tests(name), probes), variants.reference)

    def _unaided(self, name: str) -> Diagnoser:
        variants = Variants(self._materials, name, [])
        return Diagnoser(ReferenceCatalogue(variants, self.tests(name), ()), variants.reference)
