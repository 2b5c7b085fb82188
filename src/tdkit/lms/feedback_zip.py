"""The zip of reports that a platform hands out to students."""

import io
import zipfile
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from tdkit.errors import UserError
from tdkit.files import write_atomically
from tdkit.lms import canvas, d2l, moodle
from tdkit.lms.records import PLATFORM_NAMES, platform_key
from tdkit.lms.upload import ATTENTION, Tally
from tdkit.records import ClassStanding, Standing
from tdkit.wording import count

PATHS = {"canvas": canvas.feedback_path, "moodle": moodle.feedback_path, "d2l": d2l.feedback_path}


def zip_platform(name: str) -> str:
    """The key of a platform that takes feedback in bulk."""
    platform = platform_key(name)
    if platform not in PATHS:
        named = PLATFORM_NAMES.get(platform, repr(platform))
        raise UserError(f"{named} takes no zip of feedback files. These do: {', '.join(PATHS)}.")
    return platform


def write_feedback_zip(
    platform: str, standing: ClassStanding, pages: Mapping[str, Path], target: Path
) -> str:
    """Zips each student's page, by id, under the name that the platform expects. Gives the closing line."""
    platform = zip_platform(platform)
    tally = Tally()
    readers = _readers(platform, standing, pages, tally)
    if not readers and not any(student.platform == platform for student in standing.students):
        raise UserError(f"The zip is named after {PLATFORM_NAMES[platform]}'s download, and none was graded.")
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
    opening = f"Wrote {count(tally.written, 'report')} for {PLATFORM_NAMES[platform]} to {target}."
    return tally.line(opening, standing)


def _readers(
    platform: str, standing: ClassStanding, pages: Mapping[str, Path], tally: Tally
) -> dict[str, list[Standing]]:
    """Who will get each path in the zip."""
    readers = defaultdict(list)
    for student in standing.students:
        if student.status != "graded":
            tally.leave_out(student, "missing" if student.status == "missing" else ATTENTION)
        elif student.student.id not in pages:
            continue
        elif path := PATHS[platform](student, standing.assignment, f"{standing.assignment}-feedback.html"):
            readers[path].append(student)
        else:
            tally.leave_out(student, f"with no file of their own in {PLATFORM_NAMES[platform]}'s download")
    return readers


def _may_share(group: list[Standing]) -> bool:
    """A group's one file reaches every member, so it must hold nothing that is one member's alone."""
    personal = any(
        member.decisions or any(mark.decision for mark in member.marks.values()) for member in group
    )
    given = {tuple((mark.score, mark.comment) for mark in member.marks.values()) for member in group}
    return not personal and len(given) == 1
