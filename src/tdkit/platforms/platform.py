"""What a platform's module gives: how to read the files that it exports, and write those that it imports."""

from collections.abc import Callable
from dataclasses import dataclass

from tdkit.intake.downloads import DownloadFormat
from tdkit.platforms.export import Export, GradeFile
from tdkit.roster.records import Roster
from tdkit.spreadsheets.reading import Table
from tdkit.standings import Standing


@dataclass(frozen=True)
class RosterFormat:
    recognises: Callable[[Table], bool]
    read: Callable[[Table], Roster]
    is_header: Callable[[list[str]], bool] = lambda cells: False
    """For a header that may have none of the usual titles, such as "email" and "student id"."""


@dataclass(frozen=True)
class Platform:
    key: str
    """What `--to` takes. It is stored with each attempt, so it never changes."""
    name: str
    download: DownloadFormat
    roster: RosterFormat | None = None
    grade_file: Callable[[Export], GradeFile] | None = None
    feedback_path: Callable[[Standing, str, str], str] | None = None
    """Where a student's page for an assignment, with this file name, goes in the zip. Empty if nowhere."""
    wrap_page: Callable[[str, bytes], bytes] = lambda path, page: page
    """What to put at that path, for a platform that cannot hand out HTML as it is."""
