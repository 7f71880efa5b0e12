"""Marks, words and threshold on a job that is not running."""

import json
from concurrent.futures import ThreadPoolExecutor

from tests.support.pages import off, on, page, prose


def test_a_finished_job_is_marked_tried_and_changed_without_a_fetch(serve, web, job):
    good = {f"/on{n}": on(n) for n in range(4)}
    lookalikes = {f"/near{n}": page(f"招生{n}", prose(n + 10, on_topic=False)) for n in range(4)}
    site = web.serve(good | lookalikes | {"/": off("/", [*good, *lookalikes])})
    job.crawl(site.url())
    console, fetches = serve(), len(site.hits)

    def download():
        lines = console.get("jobs/job/export").body.splitlines()
        return {json.loads(line)["url"].removeprefix(site.origin) for line in lines}

    def rescore(**change):
        answer = console.post("jobs/job/rescore", **change)
        assert answer.status == 200, answer.body
        return answer.json

    assert download() == {*good, *lookalikes}
    marks = [(f"/{kind}{n}", kind == "on") for kind in ("on", "near") for n in range(3)]
    with ThreadPoolExecutor(3) as pool:
        given = pool.map(
            lambda each: console.order("job", "mark", url=site.url(each[0]), relevant=each[1]), marks
        )
        assert not any(answer["pending"] for answer in given)
    assert download() == {*good, "/near3"} and console.get("search", q="招生").json["total"] == 5
    listed = console.get("jobs/job/pages", order="marked").json["pages"]
    assert len(listed) == 6 and all(each["reasons"][0][0] in ("招生", "录取") for each in listed)

    tried = rescore(threshold=0.4, dry_run=True)
    assert (tried["marks"], tried["before"]) == (6, {"threshold": 0.5, "precision": 0.5, "recall": 1})
    assert (tried["suggested"]["precision"], tried["suggested"]["recall"]) == (1, 1)
    better = tried["suggested"]["threshold"]
    tried = rescore(threshold=better, dry_run=True)
    assert [each["url"] for each in tried["lost"]["pages"]] == [site.url("/near3")] and "/near3" in download()
    assert rescore(threshold=better) == tried and download() == set(good)
    assert console.order("job", "threshold", threshold=0.5)["kept"] == 5

    output = job.command("rescore", "--dry-run", "-s", "FOCUSED_THRESHOLD=1").output
    assert "3 pages would be kept" in output and site.url("/on3") in output and "recall 0.00" in output
    assert download() == {*good, "/near3"}

    for path, _ in marks:
        console.order("job", "unmark", url=site.url(path))
    assert download() == {*good, *lookalikes} and console.job("job")["marked"] == 0
    assert console.order("job", "words", words="校园 生活")["words"] == {"校园": 1, "生活": 1}
    assert not download() & {*good} and len(site.hits) == fetches

    job.crawl()
    assert "re-scored" in job.run.output and "scrapy rescore" not in job.run.output
    assert console.job("job")["words"] == {"校园": 1, "生活": 1}
    job.topic.unlink()
    assert "topic cannot be read" in console.post("jobs/job/orders", kind="words", words="招生").json["error"]
    assert console.order("job", "mark", url=site.url("/on0"), relevant=True)["pending"] == []
    assert "/on0" in download()


def test_a_shared_job_is_tried_on_a_copy(postgres, web, job):
    site = web.serve({"/": off("/", ["/a"]), "/a": on("a")})
    job.crawl(site.url(), FOCUSED_STORE=postgres.address)
    output = job.command("rescore", "--dry-run", "--words", "食堂").output
    assert "1 newly dropped" in output and site.url("/a") in output and len(job.export()) == 1
