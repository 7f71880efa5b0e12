import pytest

from focused.extract import Reader, attached
from focused.records import Body
from tests.support.documents import xlsx
from tests.support.pages import prose


@pytest.mark.parametrize(
    ("name", "title"),
    [
        ("各专业名额.pdf", "各专业名额"),
        ("附件1：2024年招生计划.xlsx", "2024年招生计划"),
        ("附件2024年招生计划", "附件2024年招生计划"),
        ("附件二 报名表.doc.doc", "报名表"),
        ("【1.复试名单.xls】", "复试名单"),
        ("《章程》与《细则》", "《章程》与《细则》"),
        ("Prospectus", "Prospectus"),
        ("Tuition and fees.pdf", "Tuition and fees"),
        *((name, "") for name in ("附件1", "附件一.doc", "点击下载", "W020240506.pdf", "zsjz.doc", "")),
        *((name, "") for name in ("Download the PDF", "关于招生的...", "http://a.test/b")),
    ],
)
def test_a_title_is_a_name_without_its_number_and_ending(name, title):
    assert attached.title_of(name) == title


def test_a_notice_lists_each_file_once_under_its_best_name():
    links = (
        '<a href="/up/1.pdf">下载</a> <a href="/up/1.pdf">名额.pdf(12KB)</a> <a href="/b.htm">上次的通知</a>'
        '<a href="/get?id=2">名单.xls</a> <a href="/up/计划.7z">附件3</a>'
        '<a href="/down.jsp?name=表.doc">下载</a>'
        '<a href="/download.jsp?id=4">报名办法</a> <img src="/up/5.jpg">'
    )
    menu = '<nav><a href="/">首页</a><a href="/校历.pdf">校历</a></nav>'
    html = f"<html>{menu}<h1>招生通知</h1><div><p>{prose('a', True)}</p><p>{links}</p></div></html>"
    page = Reader().read(Body("http://a.test/a.htm", html.encode()))
    names = [name for _, name in attached.listed(page)]
    assert names == ["名额.pdf", "名单.xls", "计划.7z", "下载", "报名办法"]


def test_a_file_is_called_by_the_name_that_its_server_gives():
    header = 'attachment; filename="附件1：各专业名额.xlsx"'.encode()
    assert Reader().read(Body("http://a.test/1", xlsx("专业\t人数"), "", header)).title == "各专业名额"
