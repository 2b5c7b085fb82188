"""Times as nbgrader and Gradescope write them."""

import re
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

MOMENT = re.compile(
    r"(?P<day>\d{4}-\d\d-\d\d)[ T-](?P<time>\d\d[:-]\d\d(?:[:-]\d\d(?:\.\d+)?)?) ?(?P<zone>[+-][\d:]+|[A-Z]*)"
)


def parse_timestamp(text: str, course_zone: ZoneInfo) -> datetime | None:
    """UTC unless it says otherwise. A zone's abbreviation is trusted only if it is the course's own."""
    if not (parts := MOMENT.fullmatch(text.strip())):
        return None
    zone = parts["zone"]
    try:
        offset = "" if zone.isalpha() else zone
        moment = datetime.fromisoformat(f"{parts['day']}T{parts['time'].replace('-', ':')}{offset}")
    except ValueError:
        return None
    if zone in ("", "Z", "UTC", "GMT"):
        return moment.replace(tzinfo=UTC)
    if offset:
        return moment
    readings = (moment.replace(tzinfo=course_zone, fold=fold) for fold in (0, 1))
    return next((reading for reading in readings if reading.tzname() == zone), None)
