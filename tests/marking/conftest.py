from tests.gradebook.conftest import desk  # noqa: F401
