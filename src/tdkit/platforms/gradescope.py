"""Gradescope: folders `submission_<id>`, whose owners are in `submission_metadata.yml` beside them."""

import re
from typing import Any

from tdkit.errors import UserError
from tdkit.intake import limits
from tdkit.intake.archives import read_file
from tdkit.intake.downloads import Context, DownloadFormat
from tdkit.intake.hand_in import HandIn
from tdkit.intake.timestamps import parse_timestamp
from tdkit.intake.tree import Entry, File, Folder, Unreadable
from tdkit.platforms.platform import Platform
from tdkit.roster.student import Student

METADATA = "submission_metadata.yml"
FOLDER = re.compile(r"submission_\d+")


def owns(entry: Entry) -> bool:
    return bool(FOLDER.fullmatch(entry.name)) if isinstance(entry, Folder) else entry.name == METADATA


def is_convincing(entries: list[Entry]) -> bool:
    """`submission_7/` is Gradescope's only where its metadata is there too."""
    return any(entry.name == METADATA for entry in entries)


def read_download(entries: list[Entry], context: Context) -> list[HandIn]:
    listing = next((_load(entry) for entry in entries if isinstance(entry, File)), {})
    hand_ins = []
    for folder in entries:
        if isinstance(folder, Folder):
            about = _mapping(listing.get(folder.name))
            hand_in = HandIn(folder.name, _senders(about), "gradescope")
            hand_in.timestamp, hand_in.zone = parse_timestamp(_text(about, ":created_at"))
            hand_in.add(folder)
            hand_ins.append(hand_in)
    return hand_ins


def _load(file: File) -> dict[str, Any]:
    import yaml

    # The base loader builds only strings, lists and dicts, so an id keeps its leading zeros.
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    try:
        # Gradescope may leave YAML's mark for the end of a document between entries.
        text = re.sub(rb"(?m)^\.\.\.\s*?$", b"", read_file(file, limits.LISTING_BYTES))
        return _mapping(yaml.load(text, loader))
    except Unreadable as problem:
        raise UserError(f"{METADATA} {problem}. Export the submissions again.") from None
    except (yaml.YAMLError, RecursionError):
        raise UserError(f"{METADATA} is damaged. Export the submissions again.") from None


def _senders(about: dict[str, Any]) -> list[Student]:
    senders = []
    submitters = about.get(":submitters")
    for person in map(_mapping, submitters if isinstance(submitters, list) else []):
        name, sid, email = (_text(person, key) for key in (":name", ":sid", ":email"))
        if key := sid or email or name:
            senders.append(Student(key, name, email=email, aliases={"gradescope": key}))
    return senders


def _mapping(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _text(mapping: dict[str, Any], key: str) -> str:
    value = mapping.get(key)
    return value.strip() if isinstance(value, str) and value not in ("~", "null") else ""


PLATFORM = Platform("gradescope", "Gradescope", DownloadFormat(owns, read_download, is_convincing))
