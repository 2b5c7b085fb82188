"""The zip of reports that a platform hands out to students."""

import io
import zipfile
from collections.abc import Mapping
from pathlib import Path

from tdkit.errors import UserError
from tdkit.files import write_atomically
from tdkit.platforms import PLATFORMS, find_platform
from tdkit.platforms.export import ATTENTION, Tally
from tdkit.platforms.platform import Platform
from tdkit.standings import ClassStanding, Standing
from tdkit.wording import count


def zip_platform(typed: str) -> Platform:
    """A platform that takes feedback in bulk."""
    platform = find_platform(typed)
    if not (platform and platform.feedback_path):
        able = ", ".join(sorted(each.key for each in PLATFORMS if each.feedback_path))
        named = platform.name if platform else repr(typed)
        raise UserError(f"{named} takes no zip of feedback files. These do: {able}.")
    return platform


def write_feedback_zip(
    platform: Platform, standing: ClassStanding, pages: Mapping[str, Path], target: Path, mode: int = 0o600
) -> str:
    """Zips each student's page, by id, under the name that the platform expects. Gives the closing line."""
    tally = Tally()
    if not any(student.platform == platform.key for student in standing.students):
        raise UserError(f"The zip is named after {platform.name}'s download, and none was graded.")
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for path, student in _paths(platform, standing, tally).items():
            archive.writestr(path, platform.wrap_page(path, pages[student].read_bytes()))
            tally.written += 1
    write_atomically(target, data.getvalue(), mode)
    opening = f"Wrote {count(tally.written, 'report')} for {platform.name} to {target}."
    return tally.line(opening, standing)


def _paths(platform: Platform, standing: ClassStanding, tally: Tally) -> dict[str, str]:
    """Whose page goes to each path in the zip."""
    assert platform.feedback_path
    by_id, paths = {student.student.id: student for student in standing.students}, dict[str, str]()
    for id, student in by_id.items():
        if student.status != "graded":
            tally.leave_out(student, "missing" if student.status == "missing" else ATTENTION)
        elif student.team and not _may_share([by_id[member] for member in student.team]):
            tally.leave_out(student, "in a group, with a mark or decision that is one member's alone")
        elif path := platform.feedback_path(
            student, standing.assignment, f"{standing.assignment}-feedback.html"
        ):
            paths.setdefault(path, id)
        elif len(student.team) < 2:
            tally.leave_out(student, f"with no file in {platform.name}'s download to attach a report to")
    return paths


def _may_share(team: list[Standing]) -> bool:
    """A group's one file reaches every member, so it must hold nothing that is one member's alone."""
    personal = any(
        member.decisions or any(mark.decision for mark in member.marks.values()) for member in team
    )
    given = {
        (member.score, *((mark.score, mark.comment, mark.result.answer) for mark in member.marks.values()))
        for member in team
    }
    return not personal and len(given) == 1
