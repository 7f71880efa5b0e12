"""Real OCR, on a few small generated pictures."""

import io
import signal

import pytest
from PIL import Image

from focused.errors import Unreadable
from focused.extract import Reader
from focused.extract.ocr import OcrExtractor, _pieces_of_picture
from focused.records import Body
from tests.support.crawl import ONE_BY_ONE
from tests.support.pages import off, on, page
from tests.support.pictures import picture
from tests.support.web import Reply, in_turn, redirect

SCORES = Reply(picture("省份\t最低分", "河北\t612", "山西\t598"), headers={"Content-Type": "image/png"})
SCAN = Reply(picture("请于五月六日前到校办理手续", form="PDF"), headers={"Content-Type": "application/pdf"})


def shown(title, *sources):
    images = "".join(f'<p><img src="/grey.gif" data-src="{source}"></p>' for source in sources)
    return page(title, "发布时间：2024-05-06", extra=images)


def serve(web):
    return web.serve(
        {
            "/robots.txt": "User-agent: *\nDisallow: /private/",
            "/": off("/", [("/scores", "招生录取分数线"), "/menu", "/notice", "/other.pdf", "/later"]),
            "/scores": shown("招生录取分数线", "/private/1.png", "http://elsewhere.test/2.png", "/get?3"),
            "/get?3": redirect("/up/3.png"),
            "/up/3.png": lambda hit: SCORES if hit.headers["referer"].endswith("/scores") else None,
            "/menu": shown("食堂本周菜单一览", "/up/4.png"),
            "/notice": on("notice", extra='<p>附件：<a href="/scan.pdf">报到须知.pdf</a></p>'),
            "/scan.pdf": SCAN,
            "/other.pdf": SCAN,
            "/later": on("later"),
        }
    )


def test_without_ocr_pictures_of_text_are_flagged_and_not_fetched(job, web):
    site = serve(web)
    kept = job.crawl(site.url()).kept
    assert (kept["/scores"]["scanned"], kept["/notice"]["scanned"]) == (True, False)
    assert "scanned" in job.command("explain", site.url("/scan.pdf")).output
    assert "/up/3.png" not in site.paths


def test_promising_pictures_and_scans_are_read_beside_the_crawl(job, web):
    site, elsewhere = serve(web), web.serve({"/2.png": SCORES}, "elsewhere.test")
    # The first run is stopped while OCR is still starting.
    job.crawl(site.url(), FOCUSED_OCR=True, until=lambda: "/up/3.png" in site.paths, stop=signal.SIGINT)
    assert job.fates()["/scores"] == ("queued", "")
    first = job.kept
    kept = first | job.crawl(FOCUSED_OCR=True, **ONE_BY_ONE).kept
    assert kept["/scores"]["text"].endswith("省份\t最低分\n河北\t612\n山西\t598")
    assert "| 河北 | 612 |" in kept["/scores"]["markdown"]
    scan = kept["/scan.pdf"]
    assert (scan["title"], scan["text"], scan["scanned"]) == ("报到须知", "请于五月六日前到校办理手续", True)
    assert scan["parent"] == site.url("/notice")
    assert job.fates()["/other.pdf"] == ("done", "unreadable")
    assert not {"/private/1.png", "/up/4.png"} & set(site.paths) and not elsewhere.paths
    # With a single connection, the other pages did not wait for it.
    assert list(kept)[-2:] in (["/scores", "/scan.pdf"], ["/scan.pdf", "/scores"])

    fetched = site.paths.count("/up/3.png")
    assert not job.crawl(FOCUSED_OCR=True, arguments=["recrawl=all"]).items
    assert site.paths.count("/up/3.png") == fetched


def test_a_picture_that_meets_a_429_is_asked_for_again_after_a_longer_delay(job, web):
    picture_or_not = in_turn(Reply(status=429), SCORES)
    site = web.serve({"/scores": shown("招生录取分数线", "/1.png"), "/1.png": picture_or_not})
    kept = job.crawl(site.url("/scores"), FOCUSED_OCR=True).kept
    assert kept["/scores"]["text"].endswith("山西\t598")
    _, refused, again = site.hits
    assert again.start - refused.start >= 0.2


def test_a_long_picture_is_cut_between_its_lines():
    pieces = list(_pieces_of_picture(picture(*["招生录取"] * 60, size=(200, 2040))))
    assert len(pieces) == 3 and sum(piece.height for piece in pieces) == 2040
    assert all(piece.crop((0, 0, 200, 1)).convert("L").getextrema() == (255, 255) for piece in pieces)


def test_a_huge_or_damaged_picture_is_refused_unread():
    Image.new("1", (8000, 8000)).save(huge := io.BytesIO(), "PNG")
    for data, reason in ((huge.getvalue(), "too large"), (SCORES.body[:200], "broken")):
        with pytest.raises(Unreadable, match=reason):
            Reader([OcrExtractor()]).read(Body("http://a.test/1.png", data))
