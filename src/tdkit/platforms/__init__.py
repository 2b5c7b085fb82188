"""Learning platforms: a module each, with its download, roster, grade file and feedback zip."""

from importlib import import_module
from pathlib import Path

from tdkit.errors import UserError
from tdkit.platforms.platform import Platform
from tdkit.roster.reading import NO_HEADER, TITLES, read_plain_roster
from tdkit.roster.records import Roster
from tdkit.spreadsheets.reading import read_table
from tdkit.wording import squashed

# The first that knows a name gets it. Canvas is last, since a student's own file name may fit its pattern.
_MODULES = ["gradescope", "moodle", "d2l", "blackboard", "canvas"]

PLATFORMS: list[Platform] = [import_module(f"{__name__}.{name}").PLATFORM for name in _MODULES]
DOWNLOADS = [platform.download for platform in PLATFORMS]
_ROSTERS = [platform.roster for platform in PLATFORMS if platform.roster]


def find_platform(typed: str) -> Platform | None:
    """By key or name, as in `d2l` or `Brightspace`."""
    return next((each for each in PLATFORMS if typed.lower() in (each.key, each.name.lower())), None)


def read_roster(path: Path) -> Roster:
    table = read_table(path, _header_score)
    if table is None:
        raise UserError(f"{path.name} {NO_HEADER}")
    return next((each.read for each in _ROSTERS if each.recognises(table)), read_plain_roster)(table)


def _header_score(cells: list[str]) -> int:
    titles = {squashed(cell) for cell in cells if len(cell) < 40}
    return len(titles & TITLES) + 3 * any(each.is_header(cells) for each in _ROSTERS)
