import sys

import pytest

from tdkit.cli import main
from tdkit.sandbox.confinement.paths import readable_paths
from tdkit.sandbox.confinement.seatbelt import profile


@pytest.fixture
def library(tmp_path):
    for name in ("numpy/core.py", "tdkit/_course/solutions/answer.py", "deep/course/key.py", "deep/other.py"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "shortcut").symlink_to(tmp_path / "tdkit")
    return tmp_path.resolve()


def test_a_library_folder_is_granted_around_what_is_private(library):
    readable = readable_paths([str(library)], [str(library / "deep/course")])
    assert [path for path in readable.whole if path.is_relative_to(library)] == [
        library / "deep/other.py",
        library / "numpy",
    ]
    assert readable.listed == [library]


def test_the_seatbelt_profile_denies_by_default_and_quotes_its_paths(library):
    rules = profile(readable_paths([str(library)], []), str(library / 'scratch") (allow default'))
    assert rules.splitlines()[1] == "(deny default)"
    assert f'(subpath "{library}/numpy")' in rules and "tdkit/" not in rules
    assert 'scratch\\") (allow default")' in rules


def test_windows_is_sent_to_wsl2(monkeypatch, capsys):
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr(sys, "argv", ["tdkit", "grade", "hw1"])
    with pytest.raises(SystemExit):
        main()
    (line,) = capsys.readouterr().err.splitlines()
    assert "WSL2" in line


def test_a_call_that_an_older_libseccomp_cannot_name_is_left_out(monkeypatch):
    pyseccomp = pytest.importorskip("pyseccomp")
    from tdkit.sandbox.confinement.seccomp import compile_filter

    whole, resolve = compile_filter(writes=True), pyseccomp.resolve_syscall
    monkeypatch.setattr(
        pyseccomp, "resolve_syscall", lambda arch, name: -1 if name == "close_range" else resolve(arch, name)
    )
    assert 0 < len(compile_filter(writes=True)) < len(whole)
