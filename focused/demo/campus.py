"""Generates the web site of a university that does not exist. Every name, date and figure is made up."""

from __future__ import annotations

import io
import random
import zipfile
from dataclasses import dataclass
from html import escape

DOMAIN = "campus.test"
NAME = "示例大学"

SCRIPTED_LIST = ("zsb", "admissions")  # its pager is written by a script, and its notices are the richest

_PER_LIST = 8
_PAGER = """<script>function createPageHTML(pages, at) {
    if (at < pages) document.write('<a href="' + (at + 1) + '.htm">下一页</a>') }
createPageHTML(%d, %d)</script>"""
_FILE = "/files/plan.docx"
_DOCX = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
_UNITS = {
    "www": ("", {"news": 40, "notices": 16, "admissions": 5}),
    "zsb": ("本科招生网", {"admissions": 36, "notices": 4}),
    "yjs": ("研究生院", {"admissions": 24, "teaching": 20, "research": 12}),
    "cs": ("计算机学院", {"news": 20, "research": 28, "teaching": 16, "admissions": 8}),
    "lib": ("图书馆", {"library": 36, "notices": 12}),
    "hq": ("后勤服务中心", {"services": 40, "notices": 12}),
}
_SUBJECTS = "数学 物理 化学 生物 历史 哲学 法学 经济学 新闻学 软件工程 临床医学".split()  # noqa: SIM905
_PLACES = "河北 山西 辽宁 吉林 江苏 浙江 安徽 福建 江西 山东 河南 湖北 湖南 广东 四川".split()  # noqa: SIM905
_ROOMS = [
    "主楼",
    "东区礼堂",
    "西区体育馆",
    "第一教学楼",
    "第二教学楼",
    "实验中心",
    "南门广场",
    "湖畔书院",
    "北区食堂",
    "国际交流中心",
]

# For each section: its name, patterns of headlines, and patterns of sentences.
_SECTIONS = {
    "admissions": (
        "招生信息",
        (
            "{year}年{subject}专业招生简章",
            "{year}年{place}省录取分数线",
            "{subject}方向复试安排",
            "致{place}考生的一封信",
        ),
        (
            "{subject}专业计划在{place}招生{count}人。",
            "报考{subject}的考生须在{month}月{day}日前完成网上报名。",
            "{place}的录取结果将于{month}月{day}日开放查询。",
            "复试设在{room}，{subject}方向共有{count}名考生参加。",
            "招生咨询会将在{room}举行，欢迎{place}的考生和家长前来。",
        ),
    ),
    "news": (
        "新闻动态",
        ("{subject}代表队在{place}获奖", "{room}举办第{count}场音乐会", "{place}校友返校参观{room}"),
        (
            "{month}月{day}日，{count}名师生在{room}参加了活动。",
            "来自{place}的校友回顾了学习{subject}的岁月。",
            "{subject}社团的展览吸引了{count}位观众。",
            "志愿者前往{place}，开展了为期{day}天的社会实践。",
        ),
    ),
    "notices": (
        "通知公告",
        ("{room}{month}月{day}日临时关闭", "关于{room}消防演练的通知", "{year}年{month}月值班安排"),
        (
            "{room}将于{month}月{day}日停电检修。",
            "请{subject}系于{day}日前报送{count}份材料。",
            "演练期间请勿在{room}附近停车。",
            "赴{place}出差的人员请提前{day}天登记。",
        ),
    ),
    "teaching": (
        "教学工作",
        ("{year}年{subject}课程调整", "{subject}期末考试安排", "{subject}教学研讨会在{room}召开"),
        (
            "{subject}课程改在{room}上课，共{count}学时。",
            "选课系统将于{month}月{day}日关闭。",
            "{subject}的实习基地设在{place}。",
            "论文答辩定于{month}月在{room}进行。",
        ),
    ),
    "research": (
        "科学研究",
        ("{subject}团队发表新成果", "{subject}学术讲座第{count}期", "{place}{subject}合作项目启动"),
        (
            "课题组分析了来自{place}的{count}组样本。",
            "这项{subject}研究历时{day}个月。",
            "报告会在{room}举行，讨论了{subject}的新方法。",
            "实验误差降低了百分之{day}。",
        ),
    ),
    "library": (
        "资源与服务",
        ("{subject}数据库开通试用", "{month}月{subject}新书通报", "{place}地方文献展"),
        (
            "本月新到{subject}图书{count}种。",
            "读者可在{room}的自助机上还书。",
            "{place}地方志已完成{count}卷的数字化。",
            "{subject}阅览室自{month}月{day}日起延长开放。",
        ),
    ),
    "services": (
        "生活服务",
        ("{room}推出{place}风味窗口", "{month}月校车时刻调整", "{room}供暖检修"),
        (
            "食堂新增{place}小吃{day}种。",
            "校车每{day}分钟从{room}发出一班。",
            "维修队本月处理报修{count}件。",
            "{room}的热水供应延长至{month}月底。",
        ),
    ),
}


@dataclass(frozen=True)
class Document:
    body: bytes
    content_type: str = "text/html"


def generate(port: int, seed: int = 0, published: int = 0) -> dict[tuple[str, str], Document]:
    """The documents by host and path, after `published` further notices on admissions.

    One host is in GBK and says nothing of it, as many real ones are.
    """
    chance, site = random.Random(seed), {}
    homes = [(f"http://{unit}.{DOMAIN}:{port}/", name or "学校主页") for unit, (name, _) in _UNITS.items()]
    for unit, (name, sections) in _UNITS.items():
        menu = [("/", "首页"), *((f"/{section}/1.htm", _SECTIONS[section][0]) for section in sections)]
        pages: dict[str, tuple[str, str]] = {}
        latest = []
        for section, count in sections.items():
            articles = {
                f"/info/{section}/{1000 + number}.htm": _article(chance, section) for number in range(count)
            }
            scripted = (unit, section) == SCRIPTED_LIST
            if scripted:
                articles = _later_notices(published) | _rich_notices() | articles
                site[f"{unit}.{DOMAIN}", _FILE] = Document(_plan(), _DOCX)
            listed = [(path, title) for path, (title, _) in articles.items()]
            pages |= articles | _lists(section, listed, scripted)
            latest += listed[:2]
        pages["/"] = ("首页", f"{_links(latest)}{_links([('/admin/', '管理入口')])}")
        host, encoding = f"{unit}.{DOMAIN}", "gbk" if unit == "yjs" else "utf-8"
        for path, (title, content) in pages.items():
            site[host, path] = Document(_frame(NAME + name, title, content, menu, homes).encode(encoding))
        site[host, "/robots.txt"] = Document(b"User-agent: *\nDisallow: /admin/\n", "text/plain")
    return site


def _article(chance: random.Random, section: str) -> tuple[str, str]:
    def fill(pattern: str) -> str:
        words = {"subject": _SUBJECTS, "place": _PLACES, "room": _ROOMS}
        numbers = {"year": (2021, 2026), "month": (1, 12), "day": (2, 28), "count": (12, 300)}
        return pattern.format(
            **{name: chance.choice(choices) for name, choices in words.items()},
            **{name: chance.randint(*bounds) for name, bounds in numbers.items()},
        )

    _, headlines, sentences = _SECTIONS[section]
    paragraphs = ("".join(map(fill, chance.choices(sentences, k=4))) for _ in range(chance.randint(2, 5)))
    dateline = fill('<div class="meta">发布时间：{year}年{month}月{day}日</div>')
    return fill(chance.choice(headlines)), dateline + "".join(f"<p>{each}</p>" for each in paragraphs)


def _later_notices(count: int) -> dict[str, tuple[str, str]]:
    return {
        f"/info/admissions/{3000 + number}.htm": (
            f"第{number}批补充录取通知",
            _article(random.Random(number), "admissions")[1],
        )
        for number in range(count, 0, -1)
    }


def _rich_notices() -> dict[str, tuple[str, str]]:
    """One notice with a table that has merged cells, and one with an attachment."""
    dateline = '<div class="meta">发布时间：2026年6月28日</div>'
    table = (
        "<table><tr><th>省份</th><th>专业</th><th>录取分数线</th></tr>"
        '<tr><td rowspan="2">江苏</td><td>数学</td><td>641</td></tr>'
        "<tr><td>法学</td><td>628</td></tr></table>"
    )
    return {
        "/info/admissions/2001.htm": (
            "各专业录取分数线一览",
            f"{dateline}<p>今年的招生录取工作已经结束，各专业的录取分数线如下，供考生报考时参考。</p>{table}",
        ),
        "/info/admissions/2002.htm": (
            "关于公布招生计划的通知",
            f"{dateline}<p>学校今年的招生计划已经确定，请考生在报考前仔细阅读附件，录取时以此为准。</p>"
            f'<p>附件：<a href="{_FILE}">分省招生计划.docx</a></p>',
        ),
    }


def _plan() -> bytes:
    lines = (f"{place}计划招生{40 + 3 * number}人。" for number, place in enumerate(_PLACES))
    body = "".join(f"<w:p><w:r><w:t>{line}</w:t></w:r></w:p>" for line in lines)
    schemas = "http://schemas.openxmlformats.org"
    parts = {
        "[Content_Types].xml": f'<Types xmlns="{schemas}/package/2006/content-types">'
        '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        f'<Override PartName="/word/document.xml" ContentType="{_DOCX}.main+xml"/></Types>',
        "_rels/.rels": f'<Relationships xmlns="{schemas}/package/2006/relationships"><Relationship Id="r1" '
        f'Type="{schemas}/officeDocument/2006/relationships/officeDocument" Target="word/document.xml"/>'
        "</Relationships>",
        "word/document.xml": f'<w:document xmlns:w="{schemas}/wordprocessingml/2006/main">'
        f"<w:body>{body}</w:body></w:document>",
    }
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as package:
        for name, xml in parts.items():
            package.writestr(
                zipfile.ZipInfo(name), xml
            )  # a ZipInfo has a fixed date, so the bytes never change
    return data.getvalue()


def _lists(section: str, articles: list[tuple[str, str]], scripted: bool) -> dict[str, tuple[str, str]]:
    pages, starts = {}, range(0, len(articles), _PER_LIST)
    for number, start in enumerate(starts, 1):
        link = f'<a href="/{section}/{number + 1}.htm">下一页</a>' if number < len(starts) else ""
        pager = f'<div class="pager">{_PAGER % (len(starts), number) if scripted else link}</div>'
        pages[f"/{section}/{number}.htm"] = (
            _SECTIONS[section][0],
            _links(articles[start : start + _PER_LIST]) + pager,
        )
    return pages


def _links(links: list[tuple[str, str]]) -> str:
    return "<ul>" + "".join(f'<li><a href="{href}">{escape(text)}</a></li>' for href, text in links) + "</ul>"


def _frame(
    site: str, title: str, content: str, menu: list[tuple[str, str]], homes: list[tuple[str, str]]
) -> str:
    return (
        f"<!doctype html><html><head><title>{title}-{site}</title></head><body>"
        f'<div class="nav">{_links(menu)}</div><div class="content"><h1>{title}</h1>{content}</div>'
        f'<div class="footer">{_links(homes)}<p>版权所有 {site}（自动生成的示例）</p></div></body></html>'
    )
