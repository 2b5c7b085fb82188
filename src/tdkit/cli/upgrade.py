"""`tdkit upgrade`."""

from contextlib import ExitStack
from difflib import unified_diff

import click

from tdkit import __version__
from tdkit.cli._printing import say
from tdkit.course import Course, bundled_course, load_course
from tdkit.course.model import UNFINISHED_UPGRADE, find_root
from tdkit.course.titles import phrase, short_name
from tdkit.errors import UserError
from tdkit.gradebook import open_gradebook
from tdkit.gradebook.term import one_run_at_a_time
from tdkit.roster.reading import first_few
from tdkit.scaffold import journal
from tdkit.scaffold.units import Unit
from tdkit.scaffold.upgrade import Outcome, Upgrade


@click.command()
@click.argument("assignments", nargs=-1, help="Upgrade only these, and even if they are released.")
@click.option(
    "--take-shipped", is_flag=True, help="Replace files whose edits are in the way, keeping copies."
)
def command(assignments: tuple[str, ...], take_shipped: bool) -> None:
    root = find_root()
    if root == bundled_course():
        raise UserError(
            "This is tdkit's own copy of the course. Run the upgrade in one made by `tdkit init`."
        )
    with ExitStack() as held:
        course, released, with_work = load_course(root), set(), set()
        if (course.data / "gradebook.db").exists():
            held.enter_context(one_run_at_a_time(course))
            with open_gradebook(course) as gradebook:
                books = {name: gradebook.book(one) for name, one in course.assignments.items()}
                released = {name for name, book in books.items() if book.is_recorded}
                with_work = {name for name, book in books.items() if book.attempts}
        if (root / UNFINISHED_UPGRADE).exists():
            for copy in journal.finish(root):
                say(f"A file that you have edited since is replaced. Yours is kept as {copy}.")
            say("Finished the upgrade that was cut short.")
        _upgrade(load_course(root), assignments, released, with_work, take_shipped)


def _upgrade(
    course: Course, prefixes: tuple[str, ...], released: set[str], with_work: set[str], take_shipped: bool
) -> None:
    shipped = load_course(bundled_course()).assignments
    named = {prefix if prefix in shipped else course.assignment(prefix).name for prefix in prefixes}
    upgrade = Upgrade(course, released - named, with_work)
    outcomes = {}
    for unit in upgrade.units:
        chosen = not named or bool(unit.assignments & named)
        if not named and (clash := _clash(course, unit)):
            outcomes[unit] = Outcome(fault=clash)
        elif chosen or not unit.assignments:
            outcomes[unit] = upgrade.attempt(unit, take_shipped and chosen)
    if changes := upgrade.changes():
        journal.apply(course.root, changes)
    if ".gitignore" in changes:
        say("Added to .gitignore, so that git takes no new roster or marks.")
    for unit, outcome in outcomes.items():
        _tell(upgrade, unit, outcome)
        for name in sorted(unit.assignments & released) if outcome.changes else ():
            say(f"  Next: `tdkit release {name}` for the new handout, and `tdkit grade {name}`.")
    if all(outcome == Outcome() for outcome in outcomes.values()):
        say(f"Nothing to change: up to date with tdkit {__version__}.")


def _clash(course: Course, unit: Unit) -> str:
    """Commands and grade columns go by short names such as hw4, which a new assignment would make unclear."""
    own = {short_name(each): name for name, each in course.assignments.items()}
    for name in unit.assignments.difference(course.assignments):
        if (start := phrase(name).split()[0]) in own:
            return f"{start} is your {own[start]}. To add it all the same, run `tdkit upgrade {name}`."
    return ""


def _tell(upgrade: Upgrade, unit: Unit, outcome: Outcome) -> None:
    if outcome.changes:
        say("\n  ".join([f"Upgraded {unit}:", *outcome.changes]))
    elif outcome.released:
        say(f"Left {unit}: you have released {', '.join(outcome.released)}.")
        names = unit.assignments.intersection(upgrade.course.assignments).union(outcome.released)
        say(f"  To upgrade all the same, run `tdkit upgrade {' '.join(sorted(names))}`.")
    elif outcome.unanswerable:
        say(f"Left {unit}: work is in, and {first_few(outcome.unanswerable)} would be asked anew.")
        say("  Right answers would lose marks, so upgrade when you start a new term.")
    elif outcome.fault:
        say(f"Left {unit}: {outcome.fault}")
        for name in outcome.edits:
            old = upgrade.old.files.get(name)
            _show_difference(name, old, upgrade.present.get(name), "yours")
            _show_difference(name, old, upgrade.new.files.get(name), f"tdkit {__version__}")
        if outcome.edits:
            say("  Add --take-shipped to take the shipped files and keep copies of yours.")


def _show_difference(name: str, old: bytes | None, new: bytes | None, whose: str) -> None:
    if new is None:
        say(f"    {name} ({whose}): no such file")
        return
    before, after = (data.decode(errors="replace").splitlines() for data in (old or b"", new))
    for line in unified_diff(before, after, f"{name} (as it came)", f"{name} ({whose})", lineterm=""):
        say(f"    {line}")
