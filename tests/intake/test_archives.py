"""Hostile, damaged and oversized files cost only their own sender, and are named."""

import os
import resource
import stat
import struct
import zipfile
from pathlib import PurePosixPath

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tdkit.errors import UserError
from tdkit.intake import limits
from tests.intake.support import HANDOUT, otter_export, owned, take, write, zipped


def beside_a_good_one(tmp_path, bad_zip):
    bad, good = take(write(tmp_path / "class.zip", {"s1.zip": bad_zip, "s2.ipynb": "{}"}))
    assert (owned([good]), good.attention) == ({"s2": ["s2.ipynb"]}, [])
    assert bad.owners[0].id == "s1"
    return bad


def patched(data, offset, value):
    """A zip whose last entry has `value` at this offset of its record in the index."""
    at = data.rindex(b"PK\x01\x02") + offset
    return data[:at] + value + data[at + len(value) :]


def link():
    info = zipfile.ZipInfo("a.ipynb")
    info.external_attr = (stat.S_IFLNK | 0o777) << 16
    return zipped([(info, "../../solutions/hw1_updates.py")])


def nested(depth):
    return zipped({"inner.zip": nested(depth - 1)}) if depth else zipped({"a.ipynb": "{}"})


PLAIN = zipped({"a.ipynb": "{}" * 500})


@pytest.mark.parametrize(
    ("data", "said"),
    [
        (b"", "s1.zip is empty"),
        (PLAIN[:60], "s1.zip is damaged or cut off"),
        (zipped({}), "empty"),
        (zipped({".ipynb_checkpoints/a-checkpoint.ipynb": "{}"}), "empty"),
        (zipped({"../../a.ipynb": "{}"}), "leads out of its zip"),
        (zipped({"/tmp/a.ipynb": "{}"}), "leads out of its zip"),
        (zipped({"C:\\x\\a.ipynb": "{}"}), "leads out of its zip"),
        (link(), "a.ipynb is a link"),
        (nested(5), "zips deep"),
        (zipped({"d/" * 500 + "a.ipynb": "{}"}), "folders deep"),
        (zipped({f"{n}.ipynb": "{}" for n in range(51)}), "51 notebooks"),
        (patched(PLAIN, 8, b"\x01"), "a.ipynb is locked with a password"),
        (patched(PLAIN, 10, b"\x0c"), "a.ipynb is compressed by a method"),
        (patched(PLAIN, 16, b"\0\0\0\0"), "a.ipynb is damaged"),
        (patched(PLAIN, 20, struct.pack("<I", 1 << 20)), "overlap"),
        (patched(PLAIN, 24, struct.pack("<I", 3 << 30)), "a.ipynb is 3,072 MB, over the limit"),
        (patched(PLAIN, 24, struct.pack("<I", 10)), "a.ipynb is damaged"),
        (PLAIN[:-10] + struct.pack("<I", 1 << 30) + PLAIN[-6:], "more than 200,000 files"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_zip_needs_attention(tmp_path, data, said):
    bad = beside_a_good_one(tmp_path, data)
    assert not bad.contents and said in bad.attention[0]


def test_a_damaged_download_is_one_line(tmp_path):
    with pytest.raises(UserError, match="class.zip is damaged or cut off"):
        take(write(tmp_path, {"class.zip": PLAIN[:60]}) / "class.zip")


def test_an_escaping_path_in_a_download_is_nobodys(tmp_path):
    attempts = take(
        write(tmp_path / "a.zip", ["../s1.ipynb", "s2/../../x.ipynb", "s2/a.ipynb", "s3\\a.ipynb"])
    )
    assert owned(attempts) == {None: [], "s2": ["a.ipynb"], "s3": ["a.ipynb"]}
    assert os.listdir(tmp_path) == ["a.zip"]


def test_links_and_pipes_on_disk_are_not_opened(tmp_path):
    path = write(tmp_path / "d", ["s1/a.ipynb", "s2/", "s3/"])
    (path / "s2/a.ipynb").symlink_to(path / "s1/a.ipynb")
    (path / "s1/loop").symlink_to(path)
    os.mkfifo(path / "s3/a.ipynb")
    first, second, third = take(path)
    assert (list(first.contents), first.attention) == (["a.ipynb"], [])
    assert "link" in second.attention[0] and "not an ordinary file" in third.attention[0]


def test_a_huge_extra_file_is_skipped_unread_and_named(tmp_path):
    path = write(tmp_path / "d", [f"s1/{HANDOUT}", "s1/data.npy", "s1/util.py", "s2/scan.pdf"])
    for name in ("s1/data.npy", "s2/scan.pdf"):
        os.truncate(path / name, 5 << 30)
    first, second = take(path)
    assert (list(first.contents), first.attention) == ([HANDOUT, "util.py"], [])
    assert "data.npy is 5,120 MB" in first.notes[0] and "scan.pdf" in second.attention[0]


def test_a_notebook_with_a_flood_of_output_gets_through(tmp_path):
    attempt = beside_a_good_one(tmp_path, otter_export(b"x" * (100 << 20)))
    assert (len(attempt.contents[HANDOUT]), attempt.attention) == (100 << 20, [])


def test_a_crowd_of_extra_files_does_not_push_out_the_notebook(tmp_path):
    files = {f"data/{n}.txt": "" for n in range(500)} | {"z/a.ipynb": "{}", "util.py": ""}
    attempt = beside_a_good_one(tmp_path, zipped(files))
    assert {"z/a.ipynb", "util.py"} < set(attempt.contents) and len(
        attempt.contents
    ) == limits.EXTRA_FILES + 1
    assert attempt.notes and not attempt.attention


def test_names_that_clash_on_some_disks_are_all_kept(tmp_path):
    files = [("a.ipynb", "1"), ("A.ipynb", "2"), ("a.ipynb", "3"), ("x", "4"), ("X/y", "5")]
    attempt = beside_a_good_one(tmp_path, zipped(files))
    assert sorted(attempt.contents.values()) == [b"1", b"2", b"3", b"4", b"5"]
    assert len({name.casefold().split("/")[0] for name in attempt.contents}) == 5


@pytest.mark.parametrize("raw", ["Zoé".encode(), "Zoe\u0301".encode(), "Zoé".encode("cp437")])
def test_names_in_old_encodings(tmp_path, raw):
    filler = "Q" * len(raw)
    path = write(tmp_path, {"a.zip": zipped({f"{filler}.ipynb": ""}).replace(filler.encode(), raw)}) / "a.zip"
    assert set(owned(take(path))) == {"Zoé"}


def test_a_class_of_zips_needs_few_descriptors(tmp_path):
    path = write(tmp_path / "d", {f"s{n:03}.zip": otter_export(str(n)) for n in range(150)})
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (len(os.listdir("/dev/fd")) + 40, hard))
    try:
        assert [int(*each.contents.values()) for each in take(*sorted(path.iterdir()))] == list(range(150))
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, (soft, hard))


PIECES = [
    "/",
    "\\",
    "..",
    ".",
    "a",
    "A",
    "é",
    " - ",
    "_",
    "12",
    "\n",
    "\x1b",
    ":",
    ".ipynb",
    ".zip",
    ".txt",
    "x" * 300,
]
PIECES += [
    "_assignsubmission_file",
    "_attempt_2026-03-02-16-05-09",
    "1-2 - a - Mar 2, 2026 405 PM",
    "_101_9001_",
    "hw1",
]
NAMES = st.lists(st.sampled_from(PIECES), min_size=1, max_size=7).map("".join)


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.lists(NAMES, max_size=5))
def test_any_names_give_safe_files_and_ids(tmp_path_factory, names):
    path = tmp_path_factory.getbasetemp() / "any.zip"
    path.write_bytes(zipped([(name, "{}") for name in names]))
    for attempt in take(path):
        assert attempt.owners or attempt.attention
        assert all("/" not in owner.id for owner in attempt.owners)
        for name in [*attempt.contents, *(owner.id for owner in attempt.owners)]:
            parts = name.split("/")
            assert name.isprintable() and parts == list(PurePosixPath(name).parts)
            assert all(part != ".." and len(part.encode()) <= 255 for part in parts)


@settings(derandomize=True, database=None, deadline=None, max_examples=200)
@given(st.lists(st.tuples(st.integers(0, len(PLAIN) - 1), st.integers(0, 255)), min_size=1, max_size=4))
def test_any_damage_is_contained(tmp_path_factory, changes):
    data = bytearray(PLAIN)
    for at, value in changes:
        data[at] = value
    attempt = beside_a_good_one(tmp_path_factory.getbasetemp(), bytes(data))
    assert attempt.contents or attempt.attention
