"""An auto-graded course kit. Tests and catalogues import from `tdkit.authoring`."""
