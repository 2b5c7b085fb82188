"""Marking by hand: on a page in the browser, or in spreadsheets shared among a team."""
