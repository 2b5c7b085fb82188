"""The files of one attempt: zips opened, limits applied, names made safe and distinct."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from posixpath import splitext

from tdkit.intake import limits
from tdkit.intake.archives import OTTER_MARK, Archives, read_file
from tdkit.intake.names import safe_path
from tdkit.intake.tree import File, Unreadable

NAMED_AT_MOST = 5


@dataclass
class Contents:
    files: dict[str, bytes] = field(default_factory=dict)
    attention: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def gather(handed: list[tuple[str, File]], archives: Archives) -> Contents:
    unpacker = _Unpacker(archives)
    found = list(unpacker.expand(handed, depth=0))
    notebooks = [(name, file) for name, file in found if _is_notebook(name)]
    extras = sorted((pair for pair in found if not _is_notebook(pair[0])), key=lambda p: p[0].count("/"))
    contents = Contents()
    if len(notebooks) > limits.NOTEBOOKS:
        contents.attention.append(f"It holds {len(notebooks):,} notebooks; the limit is {limits.NOTEBOOKS}.")
        return contents
    taken: dict[str, bool] = {}
    lost = _take(notebooks, contents, taken, limits.NOTEBOOK_BYTES, limits.NOTEBOOK_BYTES)
    has_notebook = bool(contents.files)
    skipped = unpacker.problems + _take(
        extras[: limits.EXTRA_FILES], contents, taken, limits.EXTRA_FILE_BYTES, limits.EXTRA_BYTES
    )
    if len(extras) > limits.EXTRA_FILES:
        skipped.append(
            f"{len(extras) - limits.EXTRA_FILES:,} files came after the first {limits.EXTRA_FILES}"
        )
    contents.attention += [f"{problem}." for problem in _few(lost if has_notebook else lost + skipped)]
    if has_notebook:
        contents.notes += [f"Skipped: {problem}." for problem in _few(skipped)]
    if not contents.files and not contents.attention:
        contents.attention.append("No file was handed in: the folder or zip is empty.")
    return contents


class _Unpacker:
    """Replaces zips by what they hold, within one attempt's allowance."""

    def __init__(self, archives: Archives) -> None:
        self.archives = archives
        self.zips = 0
        self.copied = 0
        self.problems: list[str] = []

    def expand(self, files: list[tuple[str, File]], depth: int) -> Iterator[tuple[str, File]]:
        for name, file in files:
            if name.lower().endswith(".zip"):
                # Beside other files, a zip's name is kept so that staff can tell their notebooks apart.
                prefix = "" if len(files) == 1 else f"{name[:-4]}/"
                for inner, member in self.expand(self._open(name, file, depth), depth + 1):
                    yield prefix + inner, member
            elif file.name != OTTER_MARK and not name.endswith(".otter"):
                yield name, file

    def _open(self, name: str, file: File, depth: int) -> list[tuple[str, File]]:
        self.zips += 1
        try:
            if depth >= limits.ZIP_DEPTH:
                raise Unreadable(f"is a zip more than {limits.ZIP_DEPTH} zips deep")
            if self.zips > limits.ZIPS:
                raise Unreadable(f"is past the limit of {limits.ZIPS} zips")
            if not file.on_disk:
                if self.copied + file.size > limits.ZIP_BYTES:
                    raise Unreadable(
                        f"is past the limit of {limits.ZIP_BYTES // limits.MB} MB of nested zips"
                    )
                self.copied += file.size
            return list(self.archives.unzip(file).walk())
        except Unreadable as problem:
            self.problems.append(f"{name[-200:]} {problem}")
            return []


def _take(
    files: list[tuple[str, File]], contents: Contents, taken: dict[str, bool], each: int, room: int
) -> list[str]:
    """Adds the files that fit and can be read, and says what is wrong with the others."""
    problems = []
    for name, file in files:
        try:
            if room < file.size <= each:
                raise Unreadable("does not fit in the limit on one attempt's files")
            data = read_file(file, each)
        except Unreadable as problem:
            problems.append(f"{name[-200:]} {problem}")
            continue
        room -= file.size
        contents.files[_distinct(safe_path(name), taken)] = data
    return problems


def _distinct(path: str, taken: dict[str, bool]) -> str:
    """`path`, renamed if it would clash on a disk that ignores case. `taken` says which paths are folders."""
    parts = path.split("/")
    done = ""
    for position, part in enumerate(parts, 1):
        is_folder = position < len(parts)
        base, extension = splitext(part)
        copy = 1
        while (key := (done + part).casefold()) in taken and not (is_folder and taken[key]):
            copy += 1
            part = f"{base} ({copy}){extension}"
        taken[key] = is_folder
        done += part + "/" * is_folder
    return done


def _is_notebook(name: str) -> bool:
    return name.lower().endswith(".ipynb")


def _few(problems: list[str]) -> list[str]:
    more = len(problems) - NAMED_AT_MOST
    return problems[:NAMED_AT_MOST] + [f"{more:,} more could not be taken in"] * (more > 0)
