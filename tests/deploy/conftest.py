import pytest

from tests.support.scrapyd import install_wheel


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    """A folder into which the wheel is installed."""
    return install_wheel(tmp_path_factory.mktemp("wheel"))
