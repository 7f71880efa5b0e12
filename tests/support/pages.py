"""Generated Chinese pages, on and off the topic of admissions."""

import random

TOPIC = '[words]\n"招生" = 3\n"录取" = 2\n"报考" = 1\n'

_ADMISSIONS = [
    "学校公布了招生章程",
    "各省录取分数线可以查询",
    "报考条件与往年相同",
    "招生咨询会如期举行",
    "录取名单正在公示",
]
_CHORES = [
    "图书馆延长开放时间",
    "操场跑道重新铺设",
    "教学楼电梯停运保养",
    "超市调整营业时间",
    "东门道路临时封闭",
]
_THINGS = (
    "松树 柳树 银杏 梧桐 桂花 荷花 菊花 梅花 竹林 草坪 湖泊 山坡 小溪 石桥 凉亭 长廊 钟楼 礼堂 广场 花坛 "
    "铅笔 纸张 墨水 书包 台灯 桌椅 黑板 地图 相册 雨伞 水杯 钥匙 手表 围巾 手套 茶叶 苹果 葡萄 西瓜 核桃 "
    "清晨 傍晚 春天 夏天 秋天 冬天 晴天 微风 白云 星空 月光 彩虹 露水 雪花 海浪 沙滩 森林 田野 村庄 码头"
)


def prose(key, on_topic=True):
    """Some 400 characters that share little with those of any other key."""
    chance = random.Random(str(key))
    sentences, things = (_ADMISSIONS if on_topic else _CHORES), _THINGS.split()
    return "".join(
        f"{chance.choice(sentences)}，我们还谈到了{'、'.join(chance.sample(things, 6))}。" for _ in range(12)
    )


def page(title, text="", links=(), head="", extra=""):
    """Each of `links` is an address, or an address and its anchor text."""
    pairs = [(link, "详情") if isinstance(link, str) else link for link in links]
    items = "".join(f'<li><a href="{href}">{anchor}</a></li>' for href, anchor in pairs)
    return (
        f"<!doctype html><html><head><title>{title}</title>{head}</head>"
        f"<body><main><h1>{title}</h1><p>{text}</p><ul>{items}</ul>{extra}</main></body></html>"
    )


def on(key, links=(), **parts):
    return page(f"招生录取公告{key}", prose(key), links, **parts)


def off(key, links=(), **parts):
    return page(f"校园生活提示{key}", prose(key, on_topic=False), links, **parts)
