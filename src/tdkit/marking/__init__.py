"""Marking by hand: in formgrader, or in spreadsheets shared among a team."""
