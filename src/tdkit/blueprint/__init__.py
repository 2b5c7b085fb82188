"""An assignment as its author wrote it, for one term: notebook, answer key, helpers and reference."""

from tdkit.blueprint.loading import CLOSING_TEXT, Blueprint, Question, SourceCell, load_blueprint
from tdkit.blueprint.reference import reference_source
from tdkit.blueprint.samples import Sample, load_samples

__all__ = [
    "CLOSING_TEXT",
    "Blueprint",
    "Question",
    "Sample",
    "SourceCell",
    "load_blueprint",
    "load_samples",
    "reference_source",
]
