import os

import pytest

from tdkit.files import write_atomically


def test_a_replaced_file_keeps_its_mode_and_a_link_to_it(tmp_path):
    target, link = tmp_path / "new/grades.csv", tmp_path / "link"
    write_atomically(target, b"old")
    target.chmod(0o600)
    link.symlink_to(target)
    write_atomically(link, b"new")
    assert (target.read_bytes(), target.stat().st_mode & 0o777, link.is_symlink()) == (b"new", 0o600, True)
    assert os.listdir(target.parent) == ["grades.csv"]


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_atomically(pipe, b"marks")
        assert reader.read() == b"marks"


def test_an_error_names_the_file_that_was_asked_for(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(OSError, match="file/grades.csv"):
        write_atomically(tmp_path / "file/grades.csv", b"")
