from dataclasses import replace

import pytest

from focused.records import Page
from focused.scope import mobile
from tests.support.pages import prose

DESKTOP = Page("https://www.uni.test/news/1.html", title="招生简章", text=f"2024年。{prose(1)}")
SHORTER = DESKTOP.text[:300] + "下载客户端"


def is_found_as_copy(page):
    sought = mobile.bands(page)
    shares_band = set(mobile.bands(DESKTOP).filed) & {*sought.paired, *sought.titled}
    return bool(shares_band) and mobile.are_copies(page, DESKTOP)


@pytest.mark.parametrize(
    "url",
    [
        "http://m.uni.test/news/1.html",
        "https://wap.uni.test/news/1.htm",
        "https://uni.test/m/news/1.html",
        "https://www.uni.test/news/wap/1.html",
        "https://www.uni.test/news/1.html?mobile=1",
    ],
)
def test_a_mobile_address_pairs_with_its_desktop_one(url):
    assert is_found_as_copy(Page(url, title="手机版", text=SHORTER))


@pytest.mark.parametrize(
    "change",
    [
        {"text": prose(2)},
        {"text": prose(2), "versions": DESKTOP.url},
        {"text": SHORTER[:60], "versions": DESKTOP.url},
        {"text": SHORTER.replace("2024", "2025")},
        {"url": "https://www.uni.test/news/2.html"},
        {"url": "https://m.other.test/view"},
    ],
)
def test_another_text_year_or_site_is_no_copy(change):
    copy = Page("https://m.uni.test/view?id=9", title=DESKTOP.title, text=SHORTER)
    assert is_found_as_copy(copy) and not is_found_as_copy(replace(copy, **change))
