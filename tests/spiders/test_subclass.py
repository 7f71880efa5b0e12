import json

from tests.support.crawl import FAST
from tests.support.manual import example
from tests.support.pages import off, on
from tests.support.process import read_items, scrapy, setting_flags

PIPELINE = """
from scrapy.exceptions import DropItem
class Drop:
    def process_item(self, item):
        raise DropItem
"""


def test_the_manuals_subclass_takes_its_own_argument_and_a_pipeline_changes_only_the_feed(web, job):
    site = web.serve({"/": off("/", ["/a"]), "/a": on("a")})
    (job.root / "mine.py").write_text(example("python.md", "TopicSpider") + PIPELINE, encoding="utf-8")
    (job.root / "conf.py").write_text('ADDONS = {"focused.addon.Addon": 1}\nSPIDER_MODULES = ["mine"]')
    (job.root / "scrapy.cfg").write_text("[settings]\ndefault = conf")
    settings = FAST | {"JOBDIR": job.path, "FOCUSED_HOSTS": web.hosts, "ITEM_PIPELINES": {"mine.Drop": 1}}
    flags = ["-a", f"seeds={site.url()}", "-O", "feed.jsonl", *setting_flags(settings)]
    run = scrapy("crawl", "admissions", "-a", "subject=物理", *flags, cwd=job.root)
    assert run.code == 0, run.output
    arguments = json.loads((job.path / "config.json").read_text(encoding="utf-8"))["arguments"]
    assert (arguments["words"], arguments["strategy"]) == ("招生:3,物理:2", "best-first")
    assert not read_items(job.root / "feed.jsonl") and len(job.export()) == 1
    assert "did you mean words?" in scrapy("crawl", "admissions", "-a", "word=x", *flags, cwd=job.root).output
