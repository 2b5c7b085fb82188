"""File names and ids: making them safe to write, and telling what a folder's name says it holds."""

import re
import unicodedata
from functools import lru_cache

CLUTTER_NAMES = {"__macosx", "__pycache__", "node_modules", "site-packages", "thumbs.db", "desktop.ini"}
OTTER_STAMP = re.compile(r"_\d{4}_\d\d_\d\dT\d\d_\d\d_\d\d_\d+(?: ?\(\d+\)|-\d)?$")
CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
UNSAFE_IN_NAME = re.compile(r'[\\:*?"<>|]')
UNSAFE_IN_ID = re.compile(r"[^\w .,@'()-]")

CLASS_FOLDER = re.compile(
    r"(?:all|the|subs|class|students|inbox|incoming|downloads?|uploads|notebooks|handins|loose|section|sec|batch"
    r"|export|desktop|tmp|temp|in|drop|dropbox)\d*"
)
VERSION_FOLDER = re.compile(r"(?:attempt|try|version|v)[ _-]?\d+|old|new|first|second|final|draft|backup")


def decode_name(raw: bytes) -> str:
    """UTF-8, which most zip tools write without saying so, else the zip format's own code page."""
    try:
        return unicodedata.normalize("NFC", raw.decode())
    except UnicodeDecodeError:
        return raw.decode("cp437")


def is_clutter(name: str) -> bool:
    """Left by an editor or a system, not handed in. This takes in otter's `.OTTER_LOG`, a pickle."""
    lower = name.lower()
    if lower.startswith("."):
        return lower.startswith(("._", ".~")) or not lower.endswith(".ipynb")
    return lower in CLUTTER_NAMES


def safe_path(path: str) -> str:
    """A relative path that any disk can hold. The end of a long name is kept, for its extension."""
    parts = [_last_bytes(UNSAFE_IN_NAME.sub("_", part), 150) for part in printable(path).split("/")]
    parts = [part if part.strip(". ") else "_" for part in parts]
    while len(parts) > 1 and sum(len(part.encode()) + 1 for part in parts) > 600:
        del parts[0]
    return "/".join(parts)


def safe_id(text: str) -> str:
    """`text` as the name of a folder that no shell, glob or nbgrader's exchange misreads."""
    cleaned = UNSAFE_IN_ID.sub("_", unicodedata.normalize("NFC", text))
    return _last_bytes(cleaned, 100).lstrip(". -@").rstrip(". ") or "student"


def printable(text: str) -> str:
    """`text` with nothing in it that a terminal would act on."""
    return CONTROL.sub("_", text)


def _last_bytes(text: str, count: int) -> str:
    return text.encode()[-count:].decode(errors="ignore")


def stem(name: str) -> str:
    """A file's name without its extension, or the time that otter's export adds."""
    cut = name.lower().find(".ipynb")
    cut = cut if cut > 0 else name.lower().find(".tar.")
    base = name[:cut] if cut > 0 else name.rpartition(".")[0] or name
    return OTTER_STAMP.sub("", base)


@lru_cache(maxsize=256)
def words(text: str) -> tuple[str, ...]:
    """The runs of letters and digits, in lower case and without accents."""
    if not text.isascii():
        text = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return tuple(re.findall(r"[^\W_]+", text.casefold()))


def names_a_class(name: str) -> bool:
    found = [word for word in words(name) if len(word) > 1 and not word.isdigit()]
    return (
        "submissions" in found
        or "submitted" in found
        or (bool(found) and all(map(CLASS_FOLDER.fullmatch, found)))
    )


def names_a_version(name: str) -> bool:
    return bool(VERSION_FOLDER.fullmatch(name.lower()))
