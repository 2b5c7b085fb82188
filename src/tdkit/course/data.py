"""The data files and pictures beside a notebook. Only those that it names, so a stray one stays at home."""

import base64
import io
import mimetypes
import os
import re
import shutil
import tempfile
import warnings
from collections.abc import Iterable, Iterator
from contextlib import chdir, contextmanager, redirect_stdout
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from tdkit.course.model import Assignment
from tdkit.files import source_files

MAX_CARRIED_BYTES = 10 << 20
_WORKSPACE = "tdkit-files-"
_QUOTED = re.compile(r"""(?=["']([^"'\n]+)["'])""")
_PICTURE = re.compile(r"""(!\[[^\]]*\]\(|<img\b[^>]*?\bsrc=["']?)([^\s"'<>)]+)""")
_FILE_NAME = re.compile(r"(?<![\w/:.-])[\w/.-]+\.\w+")
_LINK = re.compile(r"(?<!!)\[[^\]]*\]\(([^\s)]+)\)")


def files_named(folder: Path, code: Iterable[str], prose: Iterable[str] = ()) -> dict[str, Path]:
    """Those whose name, or whose folder's, the code quotes; and those that the prose names or links."""
    files = {
        path.relative_to(folder).as_posix(): path
        for entry in sorted(folder.iterdir())
        for path in source_files(entry)
        if path.suffix not in (".py", ".ipynb")
    }
    if not files:
        return {}
    quoted = {text.removeprefix("./") for source in code for text in _QUOTED.findall(source)}
    quoted |= {unquote(link).removeprefix("./") for text in prose for link in _LINK.findall(text)}
    quoted |= {word for text in prose for word in _FILE_NAME.findall(text)}
    # "data/", "data/*.csv" and f"data/{name}" each stand for the whole folder.
    quoted |= {re.sub(r"/($|[^/]*[*{].*)", "", text) for text in quoted}
    return {
        name: path
        for name, path in files.items()
        if name in quoted or quoted.intersection(map(str, Path(name).parents[:-1]))
    }


def pictures_linked(folder: Path, markdown: str) -> dict[str, Path]:
    """By the link as it is written."""
    links = (link for _, link in _PICTURE.findall(markdown) if ":" not in link and len(link) < 200)
    paths = {link: folder / unquote(link) for link in links}
    return {link: path for link, path in paths.items() if _is_picture(path) and path.is_file()}


def with_pictures_attached(folder: Path, markdown: str) -> tuple[str, dict[str, Any]]:
    linked = pictures_linked(folder, markdown)
    names = {link: re.sub(r"[^\w.]+", "-", link) for link in linked}
    attachments = {
        names[link]: {mimetypes.guess_type(path)[0]: base64.b64encode(path.read_bytes()).decode()}
        for link, path in linked.items()
    }
    text = _PICTURE.sub(lambda at: f"{at[1]}attachment:{names[at[2]]}" if at[2] in names else at[0], markdown)
    return text, attachments


def _is_picture(path: Path) -> bool:
    return path.suffix.lower() in (".png", ".jpg", ".jpeg", ".gif", ".svg")


@contextmanager
def among_files(assignment: Assignment) -> Iterator[None]:
    """Staff's code that names such files runs as in a notebook, in a folder with copies of them."""
    folder = assignment.notebook.parent
    paths = [assignment.solution, *assignment.autograder.glob("*.py"), *folder.glob("*.py")]
    code = [path.read_text(encoding="utf-8-sig", errors="replace") for path in paths if path.is_file()]
    files = files_named(folder, code) if folder.is_dir() else {}
    is_script = any("\n# %% answer:" in source for source in code[:1])
    if Path.cwd().name.startswith(_WORKSPACE) or not (files or is_script):
        yield
        return
    os.environ.setdefault("MPLBACKEND", "Agg")
    with tempfile.TemporaryDirectory(prefix=_WORKSPACE) as workspace, chdir(workspace):
        for name, path in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, name)
        with redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
            yield
