"""Which written answers the open marking pages hold, so that no two markers are dealt the same one."""

import time

from tdkit.gradebook.assignment_book import AssignmentBook
from tdkit.gradebook.database import storable

# A tab in the background may speak only once a minute.
_SECONDS = 150


def held_by_others(book: AssignmentBook, question: str, tab: str) -> dict[str, str]:
    """Each answer's marker, by the digest of its words."""
    query = """SELECT answer, marker FROM tdkit_claim
        WHERE assignment = ? AND question = ? AND tab <> ? AND until > ?"""
    return dict(book.db.execute(query, [book.assignment.name, question, tab, time.time()]))


def hold(book: AssignmentBook, question: str, answers: list[str], tab: str, marker: str) -> None:
    """In place of whatever this tab held."""
    book.db.execute("DELETE FROM tdkit_claim WHERE tab = ? OR until < ?", [tab, time.time()])
    until = time.time() + _SECONDS
    rows = [(book.assignment.name, question, answer, tab, storable(marker), until) for answer in answers]
    book.db.executemany("INSERT INTO tdkit_claim VALUES (?, ?, ?, ?, ?, ?)", rows)
