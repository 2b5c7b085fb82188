"""What the commands that record a decision share."""

import getpass

import click

from tdkit.cli._printing import say
from tdkit.cli._standings import describe
from tdkit.course import Assignment
from tdkit.errors import UserError
from tdkit.gradebook.decide import Staff
from tdkit.standings import Standing

reason_option = click.option("--reason", default="", help="Why. The student's report shows it.")
by_option = click.option("--by", default="", metavar="NAME", help="Who decides. Default: your login name.")
undo_option = click.option("--undo", is_flag=True, help="Take back the earlier decision.")


def deciding(assignment: Assignment, by: str, reason: str) -> Staff:
    try:
        who = by.strip() or getpass.getuser()
    except (KeyError, OSError):
        raise UserError("Your account has no name. Say who decides, with --by NAME.") from None
    return Staff(assignment, who, reason.strip())


def report(*standings: Standing) -> None:
    for standing in standings:
        say(" ".join(filter(None, [f"{describe(standing)}.", *standing.decisions, standing.late_note])))
    if not standings:
        say("Nobody is missing without a score.")
