"""A term stored by 0.1.0, with groups, zone-less times and decisions. stored/make.py says what it holds."""

import zipfile
from pathlib import Path

import pytest

from tests.scaffold.test_older_courses import rows
from tests.support import Kit


@pytest.fixture
def stored(tmp_path):
    with zipfile.ZipFile(Path(__file__).parent / "stored/eventful-0.1.0.zip") as archive:
        archive.extractall(tmp_path)
    return Kit(tmp_path / "course")


def marks(kit, **changed):
    """Checks each student's score against 0.1.0's, and gives the whole rows."""
    said = kit.run("export", "means", "-o", "marks.csv").stdout
    assert "1 submission with no owner" in said
    before, now = rows(kit.root.parent / "marks.csv"), rows(kit.root / "marks.csv")
    assert {row["id"]: row["score"] for row in now} == {row["id"]: row["score"] for row in before} | changed
    return before, now


def test_it_opens_with_the_same_marks_and_its_download_and_roster_change_nothing(stored):
    for command in (["status"], ["grade", "means", "../second.zip"], ["roster", "../roster.csv"]):
        assert "changed" not in stored.run(*command).stdout
        for old, new in zip(*marks(stored), strict=True):
            assert {column: new[column] for column in old} == old


def test_its_facts_follow_todays_settings(stored):
    stored.edit("course.toml", "due = 2027-02-01", "due = 2027-02-08")
    marks(stored, cat="8", dan="8.5")
    stored.edit("course.toml", "due = 2027-02-08", "due = 2027-02-01")
    stored.edit("course.toml", "America/New_York", "America/Los_Angeles")
    marks(stored)
    stored.edit("course.toml", "America/Los_Angeles", "Asia/Tokyo")
    marks(stored)


def test_a_mark_that_was_set_aside_returns_with_its_answer(stored):
    stored.run("resolve", "means", "cat", "--attempt", 1)
    marks(stored, cat="8.5")
