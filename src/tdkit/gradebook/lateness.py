"""When work came in, when it was due and what that costs, by today's settings."""

import math
import re
from datetime import UTC, datetime, timedelta

from tdkit.course import Assignment
from tdkit.course.settings import parse_deadline
from tdkit.gradebook.attempts import Attempt
from tdkit.gradebook.student_record import StudentRecord
from tdkit.wording import count

MORE_TIME = re.compile(r"\+(\d{1,4})([dh])")


def due_date(record: StudentRecord, assignment: Assignment) -> datetime | None:
    """An extension never makes it earlier than the class's."""
    extension, usual, zone = record.decisions.on("due"), assignment.due, assignment.course.timezone
    if not extension:
        return usual
    if not (more := MORE_TIME.fullmatch(extension.until)):
        return max(filter(None, [parse_deadline(extension.until, zone), usual])).astimezone(zone)
    if more[2] == "d":
        return usual and usual.astimezone(zone) + timedelta(days=int(more[1]))
    return usual and (usual.astimezone(UTC) + timedelta(hours=int(more[1]))).astimezone(zone)


def timed_by(record: StudentRecord, assignment: Assignment) -> Attempt | None:
    """The attempt whose time counts. One with none, as an emailed file, is as late as those before."""
    attempt, zone = record.attempt, assignment.course.timezone
    if not attempt or attempt.time(zone) or attempt.zone or attempt.time_given is not None:
        return attempt
    earlier = [other for other in record.attempts if other.run <= attempt.run]
    timed = [(moment, other.number, other) for other in earlier if (moment := other.time(zone))]
    if timed:
        return max(timed)[2]
    return attempt if attempt.platform else next((other for other in earlier if other.flagged_late), attempt)


def days_late(handed_in: datetime, due: datetime, assignment: Assignment) -> int:
    """A deadline includes the whole of its minute, and a day runs to the same time on the course's clock."""
    zone, grace = assignment.course.timezone, timedelta(minutes=assignment.late.grace_minutes)
    minute = handed_in.astimezone(zone).replace(second=0, microsecond=0)
    if minute.astimezone(UTC) <= due.astimezone(UTC) + grace:
        return 0
    # Python subtracts two times of one zone by their clock readings.
    return max(1, math.ceil((minute - due.astimezone(zone) - grace) / timedelta(days=1)))


def duration(start: datetime, end: datetime) -> str:
    hours, minutes = divmod(math.ceil((end.timestamp() - start.timestamp()) / 60), 60)
    parts = {"day": hours // 24, "hour": hours % 24, "minute": minutes}
    return " ".join(count(number, unit) for unit, number in parts.items() if number)
