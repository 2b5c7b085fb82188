"""Adds one run's attempts to those that we have, telling what is new from what has been seen before."""

from collections import defaultdict

from msgspec.structs import replace

from tdkit.gradebook.attempts import Attempt
from tdkit.gradebook.database import digest
from tdkit.gradebook.originals import SAID


def file_attempts(kept: list[Attempt], arrivals: list[Attempt], student: str | None = None) -> list[Attempt]:
    """Adds to `kept`, and returns each arrival as it is kept. With `student`, all of it is theirs."""
    run = max((attempt.run for attempt in kept), default=0) + 1
    together = digest(sorted(_identities(attempt)[0] for attempt in arrivals))
    seen: dict[str, Attempt] = {}
    last_run: dict[str, int] = defaultdict(int)
    for attempt in kept:
        # One plain file may be given to two students.
        if student is None or attempt.platform or attempt.owners in ([], [student]):
            seen |= {key: attempt for key in _identities(attempt) if key not in seen}
        last_run[_sender(attempt)] = max(attempt.run, last_run[_sender(attempt)])
    filed = []
    for found in arrivals:
        identity, other = _identities(found)
        attempt = seen.get(identity) or seen.get(other) or found
        if attempt is found:
            attempt = seen[identity] = replace(found, number=len(kept) + 1, run=run, downloads={})
            kept.append(attempt)
        elif student or (attempt.run < last_run[_sender(attempt)] and _is_fresh(found, attempt, together)):
            # They have gone back to an earlier version.
            attempt.run = run
        if student:
            attempt.given_to = [student]
        if found.senders or not student:
            for fact in SAID:
                setattr(attempt, fact, getattr(found, fact))
        attempt.downloads = dict.fromkeys(found.downloads, together) | attempt.downloads
        filed.append(attempt)
    return filed


def _sender(attempt: Attempt) -> str:
    return f"{attempt.platform}/{[sender.id for sender in attempt.senders] or attempt.origin}"


def _identities(attempt: Attempt) -> list[str]:
    """It is the same under the same name, or from the same sender, as when Canvas drops a late flag."""
    facts = digest(
        [attempt.files, attempt.timestamp and attempt.timestamp.replace(tzinfo=None), attempt.sequence]
    )
    return [f"{facts} {attempt.platform}/{attempt.origin}", f"{facts} {_sender(attempt)}"]


def _is_fresh(found: Attempt, known: Attempt, together: str) -> bool:
    """It has come in a new download: not in an old one that was renamed, zipped or unzipped."""
    new = found.downloads.keys() - known.downloads.keys()
    forms = {download.partition(" ")[0] for download, held in known.downloads.items() if held == together}
    return bool(new and known.downloads) and forms <= {download.partition(" ")[0] for download in new}
