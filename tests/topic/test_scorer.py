import asyncio
import json
import threading

import pytest

from focused import urls
from focused.errors import InputError
from focused.records import Page, Verdict
from focused.topic.relevance import Judgement
from focused.topic.scorer import Scorer
from tests.support.manual import example
from tests.support.pages import off, on, page, prose
from tests.support.web import Reply

DOUBTFUL = Judgement(Verdict(0.6, (("招生", 1.2),)))


@pytest.mark.parametrize("kind", ["plain", "async"])
def test_a_scorer_that_blocks_leaves_the_loop_free_and_the_topic_decides(kind):
    release = threading.Event()

    def plain(page, relevance):
        return release.wait(60)

    async def blocking(page, relevance):
        return release.wait(60)

    judgement, failure = asyncio.run(
        Scorer(plain if kind == "plain" else blocking, 0.05).judge(Page(""), DOUBTFUL)
    )
    release.set()
    assert judgement.verdict.relevance == 0.6 and "no answer in time" in failure


@pytest.mark.parametrize("answer", [None, 7, -1, float("nan"), "yes"])
def test_an_answer_that_is_no_relevance_is_a_failure(answer):
    judgement, failure = asyncio.run(Scorer(lambda page, relevance: answer, 60).judge(Page(""), DOUBTFUL))
    assert judgement.verdict.relevance == 0.6 and failure


@pytest.mark.parametrize("path", ["nowhere.score", "math.nothing", "math.pi", "math.sqrt"])
def test_a_path_to_no_scorer_is_refused(path):
    with pytest.raises(InputError, match="FOCUSED_SCORER"):
        Scorer(path, 1)


def test_the_manuals_scorer_asks_a_model_once_about_each_doubtful_page(web, job):
    def model(hit):
        text = json.loads(hit.body)["messages"][1]["content"]
        answer = {"choices": [{"message": {"content": "Yes." if "甲" in text else "no"}}]}
        return Reply(json.dumps(answer), 500 if "丙" in text else 200, {"Content-Type": "application/json"})

    titles = {"/yes": "甲", "/no": "乙", "/fails": "丙"}
    pages = {path: page(f"招生{title}", prose(path, on_topic=False)) for path, title in titles.items()}
    site = web.serve(pages | {"/": off("/", [*pages, "/sure"]), "/sure": on("sure")})
    api = web.serve({"/v1/chat/completions": model}, host="127.0.0.1")
    (job.root / "ask.py").write_text(example("python.md", "aiohttp"), encoding="utf-8")
    env = {"OPENAI_BASE_URL": api.url("/v1"), "OPENAI_API_KEY": "key", "MODEL": "m"}
    given = {"FOCUSED_SCORER": "ask.score", "import_from": job.root, "env": env}
    job.crawl(site.url(), **given)
    assert set(job.kept) == {"/yes", "/fails", "/sure"} and job.kept["/yes"]["relevance"] == 0.9
    assert len(api.hits) == 3 and f"FOCUSED_SCORER failed on {site.url('/fails')}" in job.run.output
    job.crawl(arguments=["recrawl=all"], **given)
    assert len(api.hits) == 4
    with job.folder.open_store() as store:  # what the ranking was rewarded with
        assert store.visits.get(urls.key(site.url("/no"))).relevance == 0.1
