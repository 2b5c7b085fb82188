import pytest

from tests.support import Kit


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    """A course whose tests only read its sources."""
    return Kit.copy_to(tmp_path_factory.mktemp("released") / "course")
