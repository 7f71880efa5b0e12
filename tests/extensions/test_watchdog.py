import re

from tests.support.pages import on

SLOW = """
import asyncio, logging, time
from focused.extensions.watchdog import Watchdog

Watchdog.least_silence, said = 0, []
logging.getLogger("focused.extensions.watchdog").addFilter(lambda each: not said.append(each.getMessage()))

def until(words):
    said.clear()
    for _ in range(400):
        if not any(words in each and "slow." in each for each in said):
            yield 0.1

class Slow:
    async def process_spider_output(self, response, result):
        async for output in result:
            await self.pause(response.url)
            yield output

    async def pause(self, url):
        for seconds in until("waiting" if url.endswith("/waits") else "held up"):
            await asyncio.sleep(seconds) if url.endswith("/waits") else time.sleep(seconds)
"""


def test_it_names_the_code_that_waits_and_the_code_that_blocks(web, job, tmp_path):
    (tmp_path / "slow.py").write_text(SLOW)
    site = web.serve({"/waits": on(1, ["/blocks"]), "/blocks": on(2)})
    job.crawl(
        site.url("/waits"), import_from=tmp_path, SPIDER_MIDDLEWARES={"slow.Slow": 500}, DOWNLOAD_TIMEOUT=1
    )
    place = r"slow\.Slow\.pause \(line 22\)"
    assert re.search(rf"is waiting on {site.url('/waits')}, in .*{place}", job.run.output)
    assert re.search(rf"is held up in {place}", job.run.output)
    assert len(job.items) == 2
