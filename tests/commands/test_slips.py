"""A slip on the command line is answered with what was meant."""

import pytest

from tests.support.process import scrapy


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("export job -o pages.csv", "unknown option -o; did you mean -O?"),
        ("serve --prot 9000", "unknown option --prot; did you mean --port?"),
        ("search job 招生 --limt=2", "unknown option --limt; did you mean --limit?"),
        ("restore job --list", "unknown option --list"),
    ],
)
def test_an_unknown_option_is_named(words, cause):
    run = scrapy(*words.split())
    assert run.code == 2 and run.last_line.endswith(cause)
