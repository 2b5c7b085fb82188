"""Zips, read in place. Nothing is unpacked to a name that the zip chooses."""

import hashlib
import os
import re
import shutil
import stat
import tempfile
import zipfile
import zlib
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from typing import IO

from tdkit.intake import limits
from tdkit.intake.names import decode_name, is_clutter
from tdkit.intake.tree import LINK, TOO_DEEP, File, Folder, Unreadable, refused

ESCAPES = "has a path that leads out of its zip"
OTTER_MARK = "__zip_filename__"
KEPT_OPEN = 8
ENCRYPTED_FLAG, UTF8_FLAG = 0x1, 0x800


@contextmanager
def reading() -> Iterator[None]:
    """Turns each way in which a file or a zip can be damaged into `Unreadable`."""
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, OverflowError, NotImplementedError):
        raise Unreadable("is damaged or cut off") from None
    except OSError as error:
        raise Unreadable(f"cannot be read ({error.strerror})") from None


def read_file(file: File, limit: int) -> bytes:
    """Never more bytes than the file declared, whatever it would unpack to."""
    if file.size > limit:
        raise Unreadable(f"is {file.size // limits.MB:,} MB, over the limit of {limit // limits.MB} MB")
    with reading(), file.open() as stream:
        return stream.read(file.size)


class Archives:
    """Opens zips on demand and keeps the last few open, so that a class of zips needs few descriptors."""

    def __init__(self) -> None:
        self._open: OrderedDict[File, tuple[zipfile.ZipFile, ExitStack]] = OrderedDict()

    def close(self) -> None:
        while self._open:
            self._open.popitem()[1][1].close()

    def unzip(self, file: File) -> Folder:
        """The zip's contents, as a folder of the same name."""
        root = Folder(file.name)
        folders: dict[tuple[str, ...], Folder] = {(): root}
        listing = self._zip(file).infolist()
        dated = ascii([(info.filename, info.date_time, info.CRC) for info in listing])
        download = f"zip {hashlib.sha256(dated.encode()).hexdigest()[:12]}"
        for info in listing:
            path = _name(info).replace("\\", "/")
            parts = tuple(part for part in path.split("/") if part not in ("", "."))
            if ".." in parts or re.match(r"/.|[A-Za-z]:/", path):
                if not path.endswith("/"):
                    root.entries.append(refused(path, ESCAPES))
            elif any(map(is_clutter, parts)):
                continue
            elif len(parts) > limits.FOLDER_DEPTH:
                _folder(folders, parts[: limits.FOLDER_DEPTH]).entries.append(refused(parts[-1], TOO_DEEP))
            elif path.endswith("/"):
                _folder(folders, parts)
            elif parts:
                _folder(folders, parts[:-1]).entries.append(self._member(file, info, parts[-1], download))
        for folder in folders.values():
            folder.entries.sort(key=lambda entry: entry.name)
        return root

    def _member(self, archive: File, info: zipfile.ZipInfo, name: str, download: str) -> File:
        if stat.S_ISLNK(info.external_attr >> 16):
            return refused(name, LINK)
        if info.flag_bits & ENCRYPTED_FLAG:
            return refused(name, "is locked with a password")
        # Python puts no bound on what the other methods unpack to.
        if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            return refused(name, "is compressed by a method other than the usual deflate")
        return File(name, info.file_size, partial(self._open_member, archive, info), download=download)

    def _open_member(self, archive: File, info: zipfile.ZipInfo) -> IO[bytes]:
        return self._zip(archive).open(info)

    def _zip(self, file: File) -> zipfile.ZipFile:
        if file not in self._open:
            with reading(), ExitStack() as stack:
                opened = stack.enter_context(_checked_zip(stack.enter_context(_seekable(file))))
                self._open[file] = opened, stack.pop_all()
            if len(self._open) > KEPT_OPEN:
                self._open.popitem(last=False)[1][1].close()
        self._open.move_to_end(file)
        return self._open[file][0]


@contextmanager
def _seekable(file: File) -> Iterator[IO[bytes]]:
    """A zip inside a zip is copied out first, since each seek in it would unpack it again."""
    if file.on_disk:
        with file.open() as stream:
            yield stream
        return
    if file.size > limits.ZIP_BYTES:
        raise Unreadable(f"is over the limit of {limits.ZIP_BYTES // limits.MB} MB for a zip inside a zip")
    with tempfile.SpooledTemporaryFile(8 * limits.MB) as copy:
        with file.open() as stream:
            shutil.copyfileobj(stream, copy)
        yield copy


def _checked_zip(stream: IO[bytes]) -> zipfile.ZipFile:
    size = stream.seek(0, os.SEEK_END)
    if not size:
        raise Unreadable("is empty")
    crowded = Unreadable(f"holds more than {limits.ZIP_ENTRIES:,} files")
    if _index_bytes(stream, size) > limits.ZIP_INDEX_BYTES:
        raise crowded
    archive = zipfile.ZipFile(stream)
    if len(archive.infolist()) > limits.ZIP_ENTRIES:
        raise crowded
    if sum(info.compress_size for info in archive.infolist()) > size:
        raise Unreadable("has entries that overlap, as a zip bomb does")
    return archive


def _index_bytes(stream: IO[bytes], size: int) -> int:
    """The length of the zip's list of files, from its closing records: known before any of it is parsed."""
    stream.seek(max(0, size - (1 << 16) - 128))
    tail = stream.read()
    end = tail.rfind(b"PK\x05\x06")
    if end < 0:
        return 0
    if end >= 76 and tail.startswith(b"PK\x06\x06", end - 76):  # zip64
        return int.from_bytes(tail[end - 36 : end - 28], "little")
    return int.from_bytes(tail[end + 12 : end + 16], "little")


def _name(info: zipfile.ZipInfo) -> str:
    if not info.flag_bits & UTF8_FLAG:
        with suppress(UnicodeEncodeError):
            return decode_name(info.filename.encode("cp437"))
    return decode_name(info.filename.encode())


def _folder(folders: dict[tuple[str, ...], Folder], parts: tuple[str, ...]) -> Folder:
    if parts not in folders:
        folders[parts] = Folder(parts[-1])
        _folder(folders, parts[:-1]).entries.append(folders[parts])
    return folders[parts]
