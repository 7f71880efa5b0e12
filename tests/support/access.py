"""For tests of forms, logins and proxies: the examples in the docs, and a search for leaked secrets."""

import gzip
import re
from base64 import b64encode
from urllib.parse import quote, quote_plus

from tests.support.process import ROOT

# All that a crawl can be made to write.
VERBOSE = {"LOG_LEVEL": "DEBUG", "COOKIES_DEBUG": True, "FOCUSED_ARCHIVE": "all", "FOCUSED_MIRROR": "all"}


def recipes(page):
    """The topic files in a page of the docs, moved to the tests' domain."""
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return [
        block.replace("example.edu.cn", "uni.test") for block in re.findall(r"(?s)```toml\n(.*?)```", text)
    ]


def leaks(job, *secrets):
    """Where any of the secrets stands, in any spelling, among the job's files and a run's output."""
    places = {"output": job.run.output.encode()}
    for path in (*job.path.rglob("*"), *job.root.glob("*.jsonl")):
        if path.is_file():
            places[path.name] = (
                gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
            )
    assert "job.db" in places and "job.log" in places
    return [
        (name, spelling)
        for secret in secrets
        for raw in (secret.encode(), secret.encode("gbk"))
        for spelling in {raw, quote(raw).encode(), quote_plus(raw).encode(), b64encode(raw)}
        for name, data in places.items()
        if spelling in data
    ]
