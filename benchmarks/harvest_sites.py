"""Generates a university's sites, with the things that mislead a crawler that only reads anchors."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from random import Random
from typing import Any

HOME = "http://www.uni.test/"
DEPARTMENTS = 24
SECTIONS = 4  # of each department, besides its news
LIST_LENGTH = 10

# Each subject's vocabulary. Only the first three words are given to the crawler.
SUBJECTS = {
    "admissions": "招生 录取 报考 复试 调剂 推免 考生 分数线",
    "jobs": "招聘 就业 岗位 宣讲会 简历 实习 薪酬 用人单位",
    "research": "科研 基金 课题 论文 专利 实验室 成果 结题",
    "library": "图书馆 借阅 馆藏 文献 数据库 读者 期刊 阅览室",
    "sport": "体育 比赛 运动会 篮球 田径 冠军 球队 健身",
    "housing": "宿舍 后勤 食堂 维修 供暖 物业 水电 校车",
    "teaching": "教学 课程 选课 教材 学分 课堂 试卷 教案",
    "alumni": "校友 捐赠 母校 返校 聚会 年会 校庆 理事",
}
_FILLER = "工作 安排 通知 组织 开展 有关 时间 地点 单位 负责 材料 要求 具体 情况 学院 老师 同学 会议"
_LEVELS = 6  # a list has up to this many pages

Anchor = tuple[str, str]
Row = dict[str, Any]


def guide_words(subject: str) -> dict[str, float]:
    return dict(zip(SUBJECTS[subject].split(), (3.0, 2.0, 1.0), strict=False))


@dataclass(frozen=True)
class Section:
    folder: str
    name: str
    subject: str | None  # None for news, where each article has its own
    descriptive: float  # the share of anchors that name their subject; the others are only dates
    luring: bool  # its anchors name a subject that its articles are not about
    dead: float  # the share of its links that answer 404


def university(seed: int) -> Iterator[Row]:
    """Pages as `{"url", "labels", "html"}`. An article's label is its subject."""
    chance = Random(seed)
    homes = [(f"http://d{number}.uni.test/", f"第{number}学院") for number in range(DEPARTMENTS)]
    yield _page(HOME, "示例大学", "", [], homes)
    for home, name in homes:
        sections = [_section(chance, f"{home}s{number}/") for number in range(SECTIONS)]
        sections.append(Section(f"{home}news/", "学院新闻", None, descriptive=0.8, luring=False, dead=0.0))
        menu = [(HOME, "学校首页"), *((f"{section.folder}list1.htm", section.name) for section in sections)]
        yield _page(home, name, _prose(chance, None), menu, [])
        for section in sections:
            yield from _section_pages(chance, section, menu)


def _section(chance: Random, folder: str) -> Section:
    subject = chance.choice(list(SUBJECTS))
    return Section(
        folder,
        name=chance.choice(SUBJECTS[subject].split()[:5]) + "信息",
        subject=subject,
        descriptive=chance.choice([0.0, 0.5, 1.0]),
        luring=chance.random() < 0.2,
        dead=chance.choice([0.0, 0.0, 0.0, 0.1, 0.8]),
    )


def _section_pages(chance: Random, section: Section, menu: list[Anchor]) -> Iterator[Row]:
    length, claimed = chance.randint(1, _LEVELS), chance.choice(list(SUBJECTS))
    for number in range(1, length + 1):
        entries = []
        for _ in range(LIST_LENGTH):
            url = f"{section.folder}{chance.getrandbits(30)}.htm"
            subject = section.subject or chance.choice(list(SUBJECTS))
            title = _headline(chance, subject)
            date = f"{chance.randint(2015, 2025)}年{chance.randint(1, 12)}月{chance.randint(1, 28)}日简报"
            anchor = title if chance.random() < section.descriptive else date
            entries.append((url, _headline(chance, claimed) if section.luring else anchor))
            if chance.random() >= section.dead:
                yield _page(url, title, _prose(chance, subject), menu, []) | {"labels": [subject]}
        if number < length:
            entries.append((f"{section.folder}list{number + 1}.htm", "下一页"))
        yield _page(f"{section.folder}list{number}.htm", section.name, "", menu, entries)


def _headline(chance: Random, subject: str) -> str:
    return f"关于{''.join(chance.sample(SUBJECTS[subject].split(), 2))}{chance.choice(_FILLER.split())}的公告"


def _prose(chance: Random, subject: str | None) -> str:
    vocabulary = _FILLER.split() * 2 + (SUBJECTS[subject].split() if subject else [])
    return "".join("".join(chance.choices(vocabulary, k=8)) + "。" for _ in range(15))


def _page(url: str, title: str, text: str, menu: list[Anchor], entries: list[Anchor]) -> Row:
    body = f"<nav>{_list(menu)}</nav><main><h1>{title}</h1><p>{text}</p>{_list(entries)}</main>"
    return {
        "url": url,
        "labels": [],
        "html": f"<html><head><title>{title}</title></head><body>{body}</body></html>",
    }


def _list(links: list[Anchor]) -> str:
    return "<ul>" + "".join(f'<li><a href="{url}">{anchor}</a></li>' for url, anchor in links) + "</ul>"
