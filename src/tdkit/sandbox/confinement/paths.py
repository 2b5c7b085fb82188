"""The files that a child may read: Python and its libraries, less anything private among them."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

_SYSTEM = (
    "/lib",
    "/lib64",
    "/usr/lib",
    "/usr/lib64",
    "/usr/local/lib",
    "/usr/share/fonts",
    "/usr/share/zoneinfo",
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/dev/urandom",
    "/dev/zero",
    "/System/Library",
)


@dataclass(frozen=True)
class Readable:
    whole: list[Path]
    listed: list[Path]
    """Folders that Python must list to import from, of which only some entries may be read."""


def readable_paths(libraries: list[str], private: list[str]) -> Readable:
    places = [*libraries, f"{sys.base_prefix}/lib", *_SYSTEM]
    roots = {Path(place).resolve() for place in places if Path(place).exists()}
    # Any installed tdkit carries a copy of the solutions, this one or another Python's.
    copies = {
        path.resolve()
        for root in roots
        for pattern in ("tdkit", "python*/*-packages/tdkit")
        for path in root.glob(pattern)
    }
    hidden = copies | {Path(path).resolve() for path in private}
    whole = {path for root in roots - hidden for path in _around(root, hidden)}
    folders = {Path(library).resolve() for library in libraries} & roots
    return Readable(sorted(whole), sorted(folders - whole - hidden))


def _around(path: Path, hidden: set[Path]) -> Iterator[Path]:
    """Landlock only grants, so a folder with something private in it is granted entry by entry."""
    inside = {secret for secret in hidden if secret.is_relative_to(path)}
    if not inside:
        yield path
        return
    on_the_way = {secret.relative_to(path).parts[0] for secret in inside}
    for entry in path.iterdir():
        if entry.is_symlink():
            continue
        if entry.name not in on_the_way:
            yield entry
        elif entry not in inside:
            yield from _around(entry, inside)
