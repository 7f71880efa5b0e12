import pytest
from mmdb_writer import MMDBWriter
from netaddr import IPSet

from focused.errors import InputError
from focused.regions.locations import Locations
from focused.regions.membership import Regions, Side

INSIDE, OUTSIDE, UNKNOWN = Side


@pytest.fixture
def load(tmp_path):
    def loaded(text, regions=("深圳",), encoding="utf-8"):
        (tmp_path / "ip.txt").write_bytes(text.encode(encoding))
        return Locations(tmp_path / "ip.txt", Regions(regions))

    return loaded


def sides(locations, *addresses):
    return [locations.locate(address).side for address in addresses]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gbk", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        "10.1.0.0/16,广东省,深圳市\n10.2.0.0/16,北京市,",
        "IP 库 2025\r\n\r\n省;市;起;止\r\n"
        "广东;深圳;10.1.0.0;10.1.255.255\r\n北京;;10.2.0.0;10.2.255.255\r\n;;;",
        "010.001.000.000 010.001.255.255 广东省深圳市 电信\n"
        "10.2.0.0 10.2.0.9 北京市 深圳公司\n\nIP数据库共有数据：2 条",
        "10.1.0.0|10.1.255.255|中国|0|广东省|深圳市|电信\n10.2.0.0|10.2.255.255|美国|0|0|0|0",
        '"167837696","167903231","CN","China","Guangdong","Shenzhen"\n"167903232","167968767","US","Missouri"',
        "１０.１.０.０－１０.１.２５５.２５５，深圳\n10.2.0.0/255.255.0.0\t广州",
        "10.0.0.0/8,北京\n10.1.0.0/16,深圳\n10.3.0.0/16,中国",
    ],
)
def test_the_common_layouts_say_the_same(load, text, encoding):
    found = sides(load(text, encoding=encoding), "10.1.0.0", "::ffff:10.1.255.255", "10.2.0.1", "10.3.0.1")
    assert found == [INSIDE, INSIDE, OUTSIDE, UNKNOWN]


def test_a_plain_list_is_the_region_itself(load):
    locations = load("网段\n10.1.0.0/16 # 校园\n10.2.0.1-10.2.0.5\n10.3.0.8\nfd00::/16", regions=())
    assert sides(locations, "10.1.2.3", "10.2.0.5", "10.3.0.8", "fd00::1") == [INSIDE] * 4
    assert str(locations.refusal("10.2.0.6")) == "region: 10.2.0.6 is not in FOCUSED_REGION_ADDRESSES"


def test_a_row_that_is_too_vague_is_no_evidence(load):
    locations = load("10.1.0.0/16,广东省\n10.2.0.0/16,局域网\n10.3.0.0/16,-\n10.4.0.0/16,CN,Shanxi,Taiyuan")
    assert sides(locations, "10.1.0.1", "10.2.0.1", "10.3.0.1") == [UNKNOWN] * 3
    assert (
        locations.refusal("10.4.0.1").detail
        == "10.4.0.1 is in 山西/太原, outside FOCUSED_REGIONS = 广东/深圳"
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("10.1.0.0/16\n\n10.2.0.0/33", "line 3: '10.2.0.0/33': not a valid"),
        ("10.1.0.300,深圳", "line 1: .* not a valid"),
        ("10.1.0.0/16\n深圳", "line 2: .* expected a block"),
        ("10.1.0.9,10.1.0.1,深圳", "line 1: .* greater than the last"),
        ("10.1.0.1-99", "line 1: .* one whole range"),
        ("10.1.0.0/16,10.2.0.0/16", "line 1: .* one whole range"),
        ("network,geoname_id\n10.1.0.0/16,1795565", "line 1: .* .mmdb"),
        ("10.1.0.0/16 校园网", "no range lies in FOCUSED_REGIONS"),
        ("# nothing", "no IP ranges"),
    ],
)
def test_a_bad_file_is_named_with_its_line(load, text, message):
    with pytest.raises(InputError, match=f"ip.txt.*{message}"):
        load(text)


def test_a_maxmind_database_is_read_in_chinese_or_english(tmp_path):
    def record(country, province, city, language):
        country, province, city = ({"names": {language: name}} for name in (country, province, city))
        return {"country": country, "subdivisions": [province], "city": city}

    writer, path = MMDBWriter(), tmp_path / "city.mmdb"
    writer.insert_network(IPSet(["10.1.0.0/16"]), record("中国", "广东", "深圳市", "zh-CN"))
    writer.insert_network(IPSet(["10.2.0.0/16"]), record("China", "Guangdong", "Shenzhen", "en"))
    writer.insert_network(IPSet(["10.3.0.0/16"]), record("Cyprus", "Nicosia", "Dali", "en"))
    writer.to_db_file(str(path))
    locations = Locations(path, Regions(["深圳", "大理"]))
    found = sides(locations, "10.1.0.1", "10.2.0.1", "10.3.0.1", "10.4.0.1", "fd00::1")
    assert found == [INSIDE, INSIDE, OUTSIDE, UNKNOWN, UNKNOWN]

    (tmp_path / "other.mmdb").write_text("10.1.0.0/16")
    with pytest.raises(InputError, match="not a database"):
        Locations(tmp_path / "other.mmdb", Regions(["深圳"]))
