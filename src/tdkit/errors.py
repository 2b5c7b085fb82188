"""The error that a user can put right."""


class UserError(Exception):
    """Shown as one line that names the cause, with no traceback."""
