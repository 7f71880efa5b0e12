"""Whether going on is likely to find more."""

import pytest

from focused.job.outlook import DOUBTFUL, DRY, GOOD, UNKNOWN, foresee, span
from tests.support.pages import off, on


@pytest.mark.parametrize(
    ("finds", "promising", "has_found", "verdict"),
    [
        ([True, False] * 100, 0, True, GOOD),
        ([False] * 60 + [True] * 40, 25, True, GOOD),
        ([False] * 25 + [True] * 75, 0, True, DOUBTFUL),
        ([False] * 25 + [True] * 75, None, True, GOOD),
        ([False] * 60 + [True] * 40, 0, True, DOUBTFUL),
        ([False] * 200 + [True] * 40, 0, True, DRY),
        ([False] * 200 + [True] * 40, None, True, DRY),
        ([False] * 200 + [True] * 40, 25, True, DOUBTFUL),
        ([False] * 300 + [True] + [False] * 300, 25, True, DRY),
        ([False] * 200, 0, False, DOUBTFUL),
        ([False] * 600, 0, False, DRY),
        ([False] * 10, 0, False, UNKNOWN),
    ],
)
def test_the_verdict_follows_the_recent_harvest_and_the_queue(finds, promising, has_found, verdict):
    assert foresee(finds, 200, promising, has_found).verdict == verdict


def test_a_larger_job_is_given_longer():
    assert [span(0, 1), span(0, 50), span(9000, 1), span(10**6, 1)] == [200, 500, 900, 2000]


def test_a_dry_job_stops_and_can_be_resumed(web, job):
    pages = {f"/{n}": off(n) for n in range(900)} | {f"/on/{n}": on(n) for n in range(10)}
    site = web.serve(pages | {"/": off("/", [(p, "招生" if "on" in p else "通知") for p in pages])})
    job.crawl(site.url(), FOCUSED_MAX_PAGES=8)
    assert "Going on is likely to find more (8 of the last 8 fetches" in job.run.output
    job.crawl(FOCUSED_STOP_WHEN_DRY=True)
    first = len(site.hits)
    assert 210 <= first < 450 and "run dry" in job.run.output and "to go on" not in job.run.output
    assert len(job.export()) == 11
    job.crawl(FOCUSED_STOP_WHEN_DRY=True)
    assert first + 200 <= len(site.hits) < 900
