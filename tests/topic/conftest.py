import pytest

from tests.support import pages


@pytest.fixture
def folders(tmp_path):
    """Six saved pages on admissions in yes/, and six on other things in no/."""
    for name, make in (("yes", pages.on), ("no", pages.off)):
        (tmp_path / name).mkdir()
        for number in range(6):
            (tmp_path / name / f"{number}.html").write_text(make(f"sample{number}"), encoding="utf-8")
    return tmp_path
