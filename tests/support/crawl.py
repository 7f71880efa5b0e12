"""A job in a temporary folder, crawled by the real command."""

import os
import signal
from urllib.parse import urlsplit

from focused.job.folder import JobFolder
from tests.support.pages import TOPIC
from tests.support.process import environment, read_items, scrapy, setting_flags

FAST = {"DOWNLOAD_DELAY": 0, "AUTOTHROTTLE_ENABLED": False}
ONE_BY_ONE = {"CONCURRENT_REQUESTS": 1, "CONCURRENT_REQUESTS_PER_DOMAIN": 1}


class CrawlJob:
    def __init__(self, root, web):
        self.root, self.web, self.path = root, web, root / "job"
        self.seeds, self.topic = root / "seeds.txt", root / "seeds.toml"
        self.folder = JobFolder(self.path)
        self.topic.write_text(TOPIC, encoding="utf-8")

    def crawl(
        self,
        *seeds,
        arguments=(),
        topic=None,
        ok=True,
        until=None,
        stop=signal.SIGINT,
        env=None,
        import_from=None,
        **settings,
    ):
        """Without seeds, run the same command again. A setting of None is left out."""
        if seeds:
            self.seeds.write_text("\n".join(seeds), encoding="utf-8")
        if topic is not None:
            self.topic.write_text(topic, encoding="utf-8")
        flags = setting_flags(FAST | {"JOBDIR": self.path, "FOCUSED_HOSTS": self.web.hosts} | settings)
        for argument in (f"seeds={self.seeds}", *arguments):
            flags += ["-a", argument]
        if import_from:
            env = {"PYTHONPATH": os.pathsep.join([environment()["PYTHONPATH"], str(import_from)])} | (
                env or {}
            )
        output = self.root / "items.jsonl"
        output.unlink(missing_ok=True)
        self.run = scrapy("crawl", "topic", "-O", output, *flags, until=until, stop=stop, env=env)
        self.items = read_items(output)
        assert "Traceback" not in self.run.output or ok is None, self.run.output
        if ok and not (until and stop == signal.SIGKILL):
            assert self.run.code == 0, self.run.output
        return self

    @property
    def kept(self):
        """This run's items by path."""
        return {urlsplit(item["url"]).path: item for item in self.items}

    def command(self, name, *words, env=None):
        return scrapy(name, self.path, *words, env=env)

    def export(self):
        run = self.command("export", "-O", self.root / "export.jsonl")
        assert run.code == 0, run.output
        return read_items(self.root / "export.jsonl")

    def fates(self):
        """The state and rule of every address, by path."""
        with self.folder.open_store() as store:
            entries = [entry for batch in store.links.batches() for entry in batch]
        names = ["queued", "done", "refused", "waiting", "held", "failed"]
        return {"/" + entry.url.split("/", 3)[3]: (names[entry.state], entry.rule) for entry in entries}
