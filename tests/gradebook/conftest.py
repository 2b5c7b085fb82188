import pytest

from tests.gradebook.desk import Desk


@pytest.fixture
def desk(tmp_path):
    return Desk(tmp_path / "course")
