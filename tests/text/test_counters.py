import pytest

from focused.text.counters import without_counters


@pytest.mark.parametrize(
    "line",
    [
        "发布时间：2024-05-06 浏览次数：{} 来源：校办",
        "点击：{}",
        "点击量 {}",
        "作者：校办 阅读({}) 打印",
        "阅读 {} 分享",
        "瀏覽次數：{}",
        "附件【名额.pdf】已下载{}次",
        "本文已被浏览 {} 次",
        "{}人阅读",
        "您是第{}位访客",
        "Views: {}",
        "Posted in news | {} views",
        "今天是：2024年5月6日 10:{}",
    ],
)
def test_a_counter_is_left_out(line):
    assert without_counters(line.format(9)) == without_counters(line.format(12))


@pytest.mark.parametrize(
    "line",
    [
        "招生人数：{}",
        "考生须阅读 {} 篇文献",
        "阅读：{} 分",
        "阅读{}分，写作30分",
        "访问：{}所学校",
        "第{}次访问东湖大学",
        "课程点击率：{}%",
        "下载时间：5月{}日",
        "The essay compares {} views of history",
    ],
)
def test_a_number_of_the_content_stays(line):
    assert without_counters(line.format(9)) == line.format(9)
