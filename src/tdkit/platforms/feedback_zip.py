"""The zip of reports that a platform hands out to students."""

import io
import zipfile
from collections import defaultdict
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
    platform: Platform, standing: ClassStanding, pages: Mapping[str, Path], target: Path
) -> str:
    """Zips each student's page, by id, under the name that the platform expects. Gives the closing line."""
    tally = Tally()
    readers = _readers(platform, standing, pages, tally)
    if not readers and not any(student.platform == platform.key for student in standing.students):
        raise UserError(f"The zip is named after {platform.name}'s download, and none was graded.")
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for path, group in readers.items():
            if len(group) == 1 or _may_share(group):
                archive.writestr(path, pages[group[0].student.id].read_bytes())
                tally.written += 1
            else:
                for member in group:
                    tally.leave_out(member, "in a group whose members' reports differ")
    write_atomically(target, data.getvalue())
    opening = f"Wrote {count(tally.written, 'report')} for {platform.name} to {target}."
    return tally.line(opening, standing)


def _readers(
    platform: Platform, standing: ClassStanding, pages: Mapping[str, Path], tally: Tally
) -> dict[str, list[Standing]]:
    """Who will get each path in the zip."""
    assert platform.feedback_path
    readers = defaultdict(list)
    for student in standing.students:
        if student.status != "graded":
            tally.leave_out(student, "missing" if student.status == "missing" else ATTENTION)
        elif student.student.id not in pages:
            continue
        elif path := platform.feedback_path(
            student, standing.assignment, f"{standing.assignment}-feedback.html"
        ):
            readers[path].append(student)
        else:
            tally.leave_out(student, f"with no file of their own in {platform.name}'s download")
    return readers


def _may_share(group: list[Standing]) -> bool:
    """A group's one file reaches every member, so it must hold nothing that is one member's alone."""
    personal = any(
        member.decisions or any(mark.decision for mark in member.marks.values()) for member in group
    )
    given = {tuple((mark.score, mark.comment) for mark in member.marks.values()) for member in group}
    return not personal and len(given) == 1
