from itertools import pairwise

from tests.support.pages import TOPIC, on

DELAYS = {"plain.uni.test": 0.3, "slot.uni.test": 0.6, "both.uni.test": 0.6, "samples.uni.test": 0.9}


def test_neither_autothrottle_nor_jitter_nor_a_sites_table_shortens_a_stated_delay(web, job):
    pages = {f"/{number}": on(number) for number in range(4)}
    sites = [web.serve(pages | {"/": on(host, pages)}, host) for host in DELAYS]
    samples = [sites[-1].url(path) for path in ("/", *pages)]
    job.crawl(
        *(site.url() for site in sites),
        topic=f'{TOPIC}[sites."both.uni.test"]\nconnections = 2\n[sites."samples.uni.test"]\ndelay = 0.9\n'
        f"[samples]\nrelevant = {samples}",
        DOWNLOAD_DELAY=0.3,
        DOWNLOAD_DELAY_JITTER=1,
        DOWNLOAD_SLOTS={host: {"delay": 0.6} for host in ("slot.uni.test", "both.uni.test")},
        AUTOTHROTTLE_ENABLED=True,
        AUTOTHROTTLE_START_DELAY=0,
        AUTOTHROTTLE_MAX_DELAY=0.05,
    )
    for site in sites:
        gaps = [later.start - earlier.start for earlier, later in pairwise(site.hits)]
        # A request that reaches a busy server late shortens the next gap, but hardly their sum.
        assert len(gaps) == 4 and sum(gaps) > 3.7 * DELAYS[site.host], (site.host, gaps)
