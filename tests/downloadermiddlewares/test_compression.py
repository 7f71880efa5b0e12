import gzip

from tests.support.bare import crawl, middlewares
from tests.support.pages import on
from tests.support.web import Reply, in_turn


def test_unpacks_leniently_retries_damage_and_refuses_bombs(web, tmp_path):
    def labelled(body, status=200, **headers):
        return Reply(body, status, {"Content-Encoding": "gzip"} | headers)

    text = on("packed").encode()
    packed = gzip.compress(text)
    readable = {
        "/plain": labelled(text),
        "/junk": labelled(packed + b"<!-- cached -->"),
        "/cut": in_turn(labelled(packed[:99]), labelled(packed)),
    }
    others = {
        "/bomb": labelled(gzip.compress(bytes(5_000_000))),
        "/moved": labelled(packed[:9], 302, Location="/junk"),
    }
    site = web.serve(readable | others, "127.0.0.1")
    done = crawl(
        tmp_path,
        list(map(site.url, site.pages)),
        DOWNLOADER_MIDDLEWARES=middlewares("compression"),
        DOWNLOAD_MAXSIZE=100_000,
    )
    assert [done.body(site.url(path)) for path in readable] == [text] * 3
    assert "Content-Encoding" not in done.pages[site.url("/junk")]["headers"]
    assert list(done.failures) == [site.url("/bomb")] and done.stats["focused/refused/too-large"] == 1
    assert "gzip" in site.hits[0].headers["accept-encoding"]
