"""What an assignment's tests, answer key and catalogue of mistakes are written with."""

from tdkit.authoring.answers import Answer, Choice, Choices, Matching, Number, Sheet, Written
from tdkit.authoring.catalogue import Catalogue, Parts, Probe, mistakes_in
from tdkit.authoring.values import close, is_number, show
from tdkit.results import CounterExample, Mistake
from tdkit.sandbox.calls import Enough, Function, Outcome, Raised, repeat, run_all

__all__ = [
    "Answer",
    "Catalogue",
    "Choice",
    "Choices",
    "CounterExample",
    "Enough",
    "Function",
    "Matching",
    "Mistake",
    "Number",
    "Outcome",
    "Parts",
    "Probe",
    "Raised",
    "Sheet",
    "Written",
    "close",
    "is_number",
    "mistakes_in",
    "repeat",
    "run_all",
    "show",
]
