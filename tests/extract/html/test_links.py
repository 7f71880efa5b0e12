import pytest
from hypothesis import given
from hypothesis import strategies as st

from focused.extract import Reader
from focused.records import Body, Region, Via
from tests.support.pages import prose

SITE = "http://a.test"
TEXT = f"<p>{prose(1)}</p>"


def read(markup, encoding="utf-8"):
    return Reader().read(Body(f"{SITE}/", markup.encode(encoding), "text/html"))


def links(markup, encoding="utf-8"):
    return {link.url.removeprefix(SITE): link for link in read(markup, encoding).links}


@pytest.mark.parametrize(
    ("markup", "via"),
    [
        ("<map><area href=/x.htm></map>", Via.LINK),
        ("<iframe src=/x.htm></iframe>", Via.FRAME),
        ("<iframe src='/pdfjs/viewer.html?file=%2Fx.htm'></iframe>", Via.FRAME),
        ("<META HTTP-EQUIV=Refresh CONTENT=\"0 ;URL = '/x.htm'\">", Via.REDIRECT),
        ("<meta http-equiv=refresh content='1800;url=/x.htm'>", Via.SCRIPT),
        ("<script>window.location.replace('/x.htm')</script>", Via.REDIRECT),
        ("<script>if (mobile) location.href = '/x.htm'</script>", Via.SCRIPT),
        ("<script>function go() { a(); location = '/x.htm' }</script>", Via.SCRIPT),
        ("<script>document.write('<a href=\"/x.htm\">通知</a>')</script>", Via.SCRIPT),
        ("<script>slides = [{url: '/x.htm', src: '/a.jpg'}]</script>", Via.SCRIPT),
        ("<table><tr onclick=\"location.href='/x.htm'\"><td>一</table>", Via.SCRIPT),
        ("<a href=\"javascript:window.open('/x.htm', '_blank')\">一</a>", Via.SCRIPT),
        ("<nav><a href=# onclick=\"show(1, '/x.htm')\">一</a></nav>", Via.SCRIPT),
        ("<input type=button onclick=\"location='/x.htm'\">", Via.SCRIPT),
        ("<select><option value=1>一<option value=/x.htm>二</select>", Via.SCRIPT),
        ("<style>p { background: url(/a.png); --more: url(/x.htm) }</style>", Via.SCRIPT),
        ("<link rel=alternate type=application/rss+xml href=/x.htm>", Via.SITEMAP),
    ],
)
def test_finds_links_outside_anchors(markup, via):
    assert {path: link.via for path, link in links(TEXT + markup).items()} == {"/x.htm": via}


@pytest.mark.parametrize(
    "markup",
    [
        "<link rel=stylesheet href=/a.css><link rel=icon href=/a.ico><script src=/a.js></script>",
        "<a href=#top>一</a><a href=''>二</a><a href=mailto:a@a.test>三</a><a href=javascript:void(0)>四</a>",
        "<script>// location = '/old'\nlocation = '/show?id=' + id</script>",
        "<meta http-equiv=refresh content=60>",
        "<img src=/dot.gif width=8><footer><img src=/seal.jpg></footer>",
    ],
)
def test_what_leads_nowhere_is_no_link(markup):
    assert not links(TEXT + markup)


@pytest.mark.parametrize(
    ("markup", "via"),
    [
        ("<frameset><frame src=/x></frameset>", Via.FRAME),
        ("<script>setTimeout(function () { location = '/x' }, 10)</script>", Via.REDIRECT),
        ("<body onload=\"location='/x'\">", Via.REDIRECT),
    ],
)
def test_entry_pages_have_a_way_on_and_no_text(markup, via):
    page = read(f"<title>示例大学</title>{markup}")
    assert (page.text, [(link.url, link.via) for link in page.links]) == ("", [(f"{SITE}/x", via)])


def test_base_and_encoding_apply_to_every_link():
    found = links(f"{TEXT}<a href='list?k=招生'>一</a><base href=/site/>", "gbk")
    assert list(found) == ["/site/list?k=%D5%D0%C9%FA"]


@pytest.mark.parametrize(
    ("content", "nofollow"), [("NOINDEX,NOFOLLOW", True), ("none", True), ("all", False)]
)
def test_meta_robots(content, nofollow):
    assert read(f"<meta name=ROBOTS content={content}>").nofollow == nofollow


def test_labels_come_from_title_or_alt():
    found = links("<a href=/1 title=招生工作的通知>招生工...</a><a href=/2><img src=x.png alt=招生专栏></a>")
    assert (found["/1"].anchor, found["/1"].label) == ("招生工...", "招生工作的通知")
    assert (found["/2"].anchor, found["/2"].label) == ("", "招生专栏")


def test_context_is_the_own_sentence_row_or_item():
    found = links(
        "<p>食堂照常开放。录取名单请点<a href=/1>这里</a>查询。校车停运。"
        "<table><tr><td>招生简章<td><a href=/2>下载</a><tr><td>宿舍守则<td><a href=/3>下载</a></table>"
        "<ul><li><a href=/4>招生</a><li><a href=/5>后勤</a> <a href=/6>保卫</a></ul>"
    )
    assert [link.context for link in found.values()] == [
        "录取名单请点 查询",
        "招生简章",
        "宿舍守则",
        "",
        "",
        "",
    ]


def test_regions():
    found = links(
        f"<nav><a href=/menu>招生</a></nav><div>{TEXT}<a href=/more>详情</a>"
        "<div class=ad-box><a href=/ad>培训</a></div>"
        "<div class=pagination><a href=/2>2</a></div></div><div><a href=/a.pdf>附件</a></div>"
        "<div>版权所有 <a href=/legal>声明</a></div>"
    )
    assert {path: link.region for path, link in found.items()} == {
        "/menu": Region.NAVIGATION,
        "/more": Region.CONTENT,
        "/ad": Region.ADVERT,
        "/2": Region.CONTENT,
        "/a.pdf": Region.CONTENT,
        "/legal": Region.NAVIGATION,
    }


def test_block_is_shared_by_a_list_and_by_its_template():
    template = "<ul class=news><li class=odd><a href=/1>一</a><li><a href=/2>二</a></ul>"
    template += "<ul><li><a href=/3>三</a></ul>"
    one, other = links(template), links(TEXT + template)
    assert one["/1"].block == one["/2"].block == other["/1"].block != one["/3"].block


def test_media_carry_the_words_near_them():
    found = links(
        f"{TEXT}<p><img data-src=/1.jpg src=wait.gif alt=校门><p>新生报到现场"
        "<p><video><source src=/2></video>"
        "<p>请听<a href=/3.mp3>校歌</a>"
    )
    assert {path: link.via for path, link in found.items()} == dict.fromkeys(
        ["/1.jpg", "/2", "/3.mp3"], Via.MEDIA
    )
    assert (found["/1.jpg"].label, found["/1.jpg"].context) == ("校门", "新生报到现场")


@given(
    st.lists(
        st.sampled_from(["location=", "window.open(", "'/x'", "'", '"', "/*", "//", "{", "}", "\\", "\n"])
    )
)
def test_any_script_gives_only_addresses_on_the_site(pieces):
    assert all(link.url.startswith("http://") for link in read(f"<script>{''.join(pieces)}</script>").links)
