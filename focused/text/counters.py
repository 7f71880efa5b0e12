"""The parts of a page that differ between any two fetches: visit counters and clocks."""

from __future__ import annotations

import re

_NUMBER = r"\d[\d,]{0,12}(?:\.\d{1,2})?\s?[万萬kw]?\+?"
_GAP = r"[ \t\u3000\xa0:：(（\[【]{0,4}"
_SEEN = "点击|點擊|浏览|瀏覽|阅读|閱讀|访问|訪問|查看|下载|下載|点赞|點讚|播放"
# A bare verb is a counter's label only as a label: "阅读 3 篇文献" and "访问：2 所学校" are content.
_ALONE = r"(?=[ \t]{0,3}(?:[次)）\]】|\n]|$)|\s)(?!\s{0,3}(?:[篇本所个個页頁章天年月日]|小时|分(?!享)))"
_COUNTER = re.compile(
    rf"(?:{_SEEN})(?:总?次数|總?次數|人次|[量数數率]){_GAP}{_NUMBER}(?![\d.]*\s?[%％])"
    rf"|(?:{_SEEN}|人气|人氣|热度|熱度|在线人数|在線人數)\s?[:：(（\[【]{_GAP}{_NUMBER}{_ALONE}"
    rf"|(?:已被?|被)(?:{_SEEN}){_GAP}{_NUMBER}[\s\]】]{{0,2}}次"
    rf"|(?<!\S)(?:{_SEEN})\s?{_NUMBER}\s?次?(?!\S){_ALONE}"
    rf"|(?<![\d,]){_NUMBER}\s?(?:次|人次?已?)(?:{_SEEN})(?!\w)"
    rf"|第\s?{_NUMBER}\s?位(?:访客|訪客|访问者|訪問者|浏览者|读者)"
    rf"|\b(?:views?|hits|visits|visitors|clicks|downloads|reads)\s?[:：]\s?{_NUMBER}"
    rf"|(?<![\d,]){_NUMBER}\s(?:views|hits)(?=[ \t]{{0,3}}(?:[|·)\n]|$))"
    r"|(?:今天是|今日是|现在是|現在是|当前时间|當前時間|现在时间)[:：\s]{0,3}\d{4}[\d\s年月日时分秒:：/.-]{4,24}"
    r"(?:星期[一二三四五六日天])?",
    re.IGNORECASE,
)


def without_counters(text: str) -> str:
    return _COUNTER.sub("", text)
