import pytest

from focused.records import Page
from focused.regions.membership import Imprint, Regions
from focused.regions.places import Gazetteer, Place


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("廣東省", "广东"),
        (" Guangdong Province", "广东"),
        ("深圳市", "广东/深圳"),
        ("广东省 深圳市", "广东/深圳"),
        ("Xi'an", "陕西/西安"),
        ("北京市", "北京"),
        ("新疆维吾尔自治区", "新疆"),
        ("延边朝鲜族自治州", "吉林/延边"),
        ("吉林", "吉林"),
        ("吉林市", "吉林/吉林"),
        ("Jiangsu/Suzhou", "江苏/苏州"),
        ("江苏/昆山", "江苏/昆山"),
        ("苏州/昆山", "江苏/苏州/昆山"),
    ],
)
def test_a_region_has_many_spellings(written, meant):
    assert str(Gazetteer().region(written)) == meant


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ("深训", "did you mean 深圳"),
        ("guangdon", "did you mean guangdong"),
        ("Suzhou", "may be 江苏/苏州 or 安徽/宿州"),
        ("昆山", "as in 江苏/昆山"),
        ("广东/杭州", "杭州 is not in 广东"),
        ("", "is no province"),
    ],
)
def test_an_unknown_region_is_refused_with_advice(written, message):
    with pytest.raises(ValueError, match=message):
        Regions([written])


@pytest.mark.parametrize(
    ("text", "places"),
    [
        ("广东省深圳市的学生考入北京大学", ["广东", "广东/深圳", "北京"]),
        ("北京时间八点，南京东路，孙中山先生，朝阳产业", []),
        ("再加上海外学者，泰山东麓", []),
        ("中山市与吉林市", ["广东/中山", "吉林/吉林"]),
    ],
)
def test_prose_names_places_only_in_whole_words(text, places):
    assert list(map(str, Gazetteer().in_prose(text))) == places


@pytest.mark.parametrize(
    ("footer", "licence", "postal"),
    [
        ("<a>粤ICP备1号</a>", "广东", None),
        ("粵 ＩＣＰ 備1號", "广东", None),
        ("<b>蜀</b>&nbsp;icp证1号", "四川", None),
        ("浙B2-20080101", "浙江", None),
        ("沪公网安备 31010102000001号", "上海", None),
        ("京ICP备1号 苏ICP备2号<!-- 鲁ICP备3号 -->", "江苏", None),
        ("地址：浙江省杭州市南京路1号", None, "浙江/杭州"),
        ("ICP备案查询 地址：武汉市东湖路8号", None, None),
    ],
)
def test_the_imprint_is_read_from_the_footer(footer, licence, postal):
    page = Page("http://www.uni.test/", text="会议地址：武汉市东湖路8号")
    found = Regions(["广东"]).imprint(f"<p>正文。</p><div>{footer}</div>", page)
    assert [place and str(place) for place in found] == [licence, postal]


BEIJING, ZHEJIANG = Imprint(Place("北京")), Imprint(Place("浙江"))


@pytest.mark.parametrize(
    ("region", "title", "text", "imprint", "hosted", "cause"),
    [
        ("浙江", "", "去北京和上海", ZHEJIANG, False, None),
        ("浙江", "", "通知", BEIJING, True, "its ICP licence is of 北京"),
        ("浙江", "", "途经杭州", BEIJING, False, "its ICP licence is of 北京"),
        ("浙江", "杭州招生", "北京", BEIJING, False, None),
        ("浙江", "", "途经杭州", Imprint(), False, None),
        ("浙江", "", "北京、北京、河北、浙江", Imprint(), False, "it speaks of 北京"),
        ("浙江", "", "北京", Imprint(), True, None),
        ("浙江", "", "通知", Imprint(), False, None),
        ("杭州", "", "浙江的通知", ZHEJIANG, False, None),
        ("杭州", "", "宁波的通知", ZHEJIANG, False, "it speaks of 浙江/宁波"),
        (
            "杭州",
            "",
            "通知",
            Imprint(postal=Place("浙江", "宁波")),
            False,
            "its postal address is of 浙江/宁波",
        ),
        ("江苏/昆山", "", "苏州市昆山的通知", Imprint(), False, None),
        ("江苏/昆山", "", "南京的通知", Imprint(), False, "it speaks of 江苏/南京"),
    ],
)
def test_evidence_combines_in_order(region, title, text, imprint, hosted, cause):
    refusal = Regions([region]).refusal(Page("http://www.uni.test/", title=title, text=text), imprint, hosted)
    assert (refusal and refusal.detail.partition(",")[0]) == cause
