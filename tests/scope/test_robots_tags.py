import pytest

from focused.scope.robots_tags import directives
from tests.support.archives import archived_urls
from tests.support.documents import pdf
from tests.support.pages import TOPIC, off, on, prose
from tests.support.web import Reply


@pytest.mark.parametrize(
    ("line", "found"),
    [
        ("NOINDEX,NOFOLLOW", "noindex nofollow"),
        ("robots: none", "noindex nofollow"),
        ("robots: index, follow, max-image-preview: none", ""),
        ("max-snippet:-1, noarchive", "noarchive"),
        ("unavailable_after: Wed, 03 Nov 2027 15:00:00 GMT, noarchive", "noarchive"),
        ("otherbot: noindex, nofollow", ""),
        ("noarchive, otherbot: noindex, CampusBot: nofollow", "noarchive nofollow"),
        ("description: none of the above", ""),
    ],
)
def test_only_what_is_meant_for_all_robots_or_for_ours_counts(line, found):
    assert directives([line], ["campusbot", "focused"]) == set(found.split())


def tag(content, name="robots"):
    return f'<meta name="{name}" content="{content}">'


def test_a_crawl_obeys_tags_and_headers_except_on_the_users_own_site(web, job):
    pages = {
        "/list": on("list", ["/behind"], head=tag("noindex")),
        "/named": on(
            "named", head=tag("noindex", "campusbot"), extra='<img src="/a.jpg" alt="招生录取现场">'
        ),
        "/other": on("other", head=tag("none", "otherbot")),
        "/file": Reply(pdf(prose("file")), headers={"X-Robots-Tag": "noindex"}),
        "/end": Reply(on("end", ["/hidden"]), headers={"X-Robots-Tag": "campusbot: nofollow"}),
        "/fleeting": on("fleeting", head=tag("noarchive")),
        "/entry": Reply(headers={"Refresh": "0; url=/moved"}),
    }
    pages |= {"/": off("/", list(pages))} | {path: on(path) for path in ("/behind", "/hidden", "/moved")}
    site = web.serve(pages)
    own = web.serve(
        {"/mine": on("mine", ["/linked"], head=tag("none, noarchive")), "/linked": on("linked")},
        "own.uni.test",
    )
    topic = f'{TOPIC}[sites."own.uni.test"]\nrobots_tags = false'
    settings = {
        "USER_AGENT": "campusbot/1.0",
        "FOCUSED_TUNNEL": 0,
        "FOCUSED_MIRROR": "kept",
        "FOCUSED_MEDIA": "image",
    }
    job.crawl(site.url(), own.url("/mine"), topic=topic, **settings)
    assert set(job.kept) == {"/behind", "/other", "/end", "/fleeting", "/moved", "/mine", "/linked"}
    assert {job.fates()[path] for path in ("/list", "/named", "/file")} == {("done", "noindex")}
    assert "/hidden" not in site.paths
    assert archived_urls(job.path) == sorted(
        item["url"] for path, item in job.kept.items() if path != "/fleeting"
    )
    assert not list(job.path.glob("mirror/**/fleeting*")) and list(job.path.glob("mirror/**/behind*"))

    pages["/list"], pages["/behind"] = on("list", ["/behind"]), on("/behind", head=tag("noindex"))
    job.crawl(arguments=["recrawl=all"], **settings)
    assert set(job.kept) == {"/list"} and job.fates()["/behind"] == ("done", "noindex")
