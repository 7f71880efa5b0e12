import pytest

from tests.search.jobs import Filled


@pytest.fixture
def filled(tmp_path):
    return Filled(tmp_path / "filled")
