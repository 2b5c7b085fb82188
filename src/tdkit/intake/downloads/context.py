"""What reading a download needs to know of the course."""

from dataclasses import dataclass
from datetime import datetime

from tdkit.course import Assignment
from tdkit.intake.people import People


@dataclass(frozen=True)
class Context:
    assignment: Assignment
    people: People

    def local_time(self, *fields: int) -> datetime | None:
        """Year, month, day, hour, minute and perhaps second, which platforms give with no zone."""
        year, month, day, hour, minute, second = (*fields, 0)[:6]
        try:
            return datetime(year, month, day, hour, minute, second, tzinfo=self.assignment.course.timezone)
        except ValueError:
            return None
