"""The manual agrees with the code."""

import ast
import dataclasses
import re

from scrapy.settings import default_settings

from focused.addon import TOPIC_DEFAULTS
from focused.config.options import Options
from focused.config.sites import Site
from focused.items import PageItem
from tests.support.process import ROOT

OWN = {f"FOCUSED_{name.upper()}": value for name, value in vars(Options()).items()} | {"FOCUSED_SITES": {}}
OWN = {name: list(value) if isinstance(value, tuple) else value for name, value in OWN.items()}


def read(name):
    return (ROOT / name).read_text(encoding="utf-8")


def test_the_reference_lists_every_setting_with_its_default():
    rows = re.findall(r"^\| `([A-Z_]+)` \| `(.+?)` \|", read("docs/settings.md"), re.MULTILINE)
    described = {"USER_AGENT", "DEFAULT_REQUEST_HEADERS"}
    expected = OWN | {name: value for name, value in TOPIC_DEFAULTS.items() if name not in described}
    assert {name: ast.literal_eval(value) for name, value in rows} == expected


def test_the_reference_lists_every_key_of_a_site():
    listed = re.findall(r"`(\w+)`", read("docs/settings.md").partition("## Keys of a site")[2])
    assert sorted(listed) == sorted(field.name for field in dataclasses.fields(Site))


def test_the_commented_settings_show_the_real_defaults():
    shown = dict(re.findall(r"^# ([A-Z_]+) = (.+)$", read("focused/settings.py"), re.MULTILINE))
    defaults = vars(default_settings) | TOPIC_DEFAULTS | OWN
    assert len(shown) > 20
    assert {name: ast.literal_eval(value) for name, value in shown.items()} == {
        name: defaults[name] for name in shown
    }


def test_every_field_of_an_item_is_documented():
    table = read("docs/crawling.md").partition("| field |")[2].partition("\n\n")[0]
    listed = [name for row in table.splitlines()[2:] for name in re.findall(r"`(\w+)`", row.split("|")[1])]
    assert sorted(listed) == sorted(PageItem.__annotations__)


def test_every_link_between_pages_leads_somewhere():
    broken = []
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        prose = re.sub(r"```.*?```|`[^`\n]*`", "", read(page), flags=re.DOTALL)
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / path if path else page
            headings = (
                re.findall(r"^#+ (.+)", read(target), re.MULTILINE) if anchor and target.exists() else []
            )
            anchors = {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}
            if not target.exists() or (anchor and anchor not in anchors):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert not broken
