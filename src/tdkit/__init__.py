"""An auto-graded course kit. Tests and catalogues import from `tdkit.authoring`."""

__version__ = "0.2.0"
