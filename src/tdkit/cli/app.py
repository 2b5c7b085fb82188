"""The group that each module of commands adds itself to, and the arguments that they share."""

import sys

import click

from tdkit.errors import UserError

assignment_argument = click.argument("assignment", help="Its name, or a unique start of it such as hw1.")
student_argument = click.argument("student", metavar="ID", help="The student's id, email or name.")


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="tdkit")
def app() -> None:
    """Release, grade and give feedback on notebook assignments."""
    if sys.platform == "win32":
        raise UserError("Student code cannot be confined on Windows itself. Run tdkit in WSL2.")
