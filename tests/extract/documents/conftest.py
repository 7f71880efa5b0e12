import pytest

from focused.errors import Unreadable
from focused.extract import Reader
from focused.records import Body


@pytest.fixture(scope="session")
def read():
    """Reads bytes that come with a misleading name and type."""
    return lambda data: Reader().read(Body("http://www.uni.test/get.jsp", data, "text/html"))


@pytest.fixture(scope="session")
def refusal(read):
    def refusal(data):
        with pytest.raises(Unreadable) as caught:
            read(data)
        return str(caught.value)

    return refusal
