"""Tells the errors that may come from where we grade: the sandbox, or other versions than the student's."""

import re
import sys

from tdkit.authoring import Raised

# No answer has a reason to want these.
_COURSE_FILES = re.compile(
    r"\b(solutions|autograder|tdkit(?!-scratch)|gradebook|submitted|environ)\b|\.git\b|course\.toml"
)
_REFUSED = re.compile(
    r"(?i)(PermissionError|OSError|Exception) .*(not permitted|denied|read-only|name resolution|not known)"
    r"|.*(sqlite3:.*(disk I/O|open database)|getpwuid)"
)
# A missing attribute is most often a slip. These are in NumPy 1.26 or Python 3.14, and no error says so.
_IN_OTHER_VERSIONS = re.compile(
    r"'numpy[\w.]*'.* '(NAN|RankWarning|cumproduct|in1d|itemset|math|msort|product|ptp|tostring|trapz)'"
    r"|module .* '(sumprod|fma|batched|binomialvariate|kde|Placeholder|override|replace|is_none|heap\w+_max)'"
    r"|'int' object .* 'is_integer'"
)
_CHANGED_IN_A_LIBRARY = re.compile(
    r"was removed|deprecated|Unable to avoid copy|only 0-dimensional arrays|out of bounds for u?int"
    r"|keyword argument '(newshape|interpolation)'|Environment version"
)
# What Python 3.12 and later allow: freer f-strings, type parameters, t-strings and a bare list of exceptions.
_NEWER_SYNTAX = re.compile(
    r"""\b[rR]?[fFt][rR]?["'].*\{|^\s*(type \w+.*=|(def|class) \w+\[|except [\w.]+,)"""
)


def difference_behind(error: Raised) -> str:
    """What the code that raised this needs and grading lacks, if that may be the cause."""
    subject, message = error.subject[:200], " ".join(error.message[:200].split()).rstrip(".")
    if _COURSE_FILES.search(error.subject or error.message):
        return ""
    if error.kind == "ModuleNotFoundError":
        return f"needs the package {subject}, which is not installed for grading"
    if error.kind == "FileNotFoundError" or re.search(r"^File .* not found", message):
        return f"needs a file that was not handed in: {subject or message}"
    if _REFUSED.match(f"{error.kind} {error.origin} {error.message}"):
        return f"does something that the sandbox does not allow: {error.kind}: {message}"
    if (
        error.kind == "ImportError"
        or _IN_OTHER_VERSIONS.search(message)
        or _CHANGED_IN_A_LIBRARY.search(message)
    ):
        return f"may need another version of Python or of a package than grading has: {message}"
    return ""


def may_be_newer_syntax(line: str, their_python: tuple[int, ...]) -> bool:
    """Of a line that our Python refuses. A notebook that does not give its version is taken for 3.12's."""
    return (their_python or (3, 12)) > sys.version_info[:2] and bool(_NEWER_SYNTAX.search(line))
