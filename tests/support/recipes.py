"""The examples in the docs, as tests use them."""

import re

from tests.support.process import ROOT


def section(page, heading):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return text.split(f"\n## {heading}\n")[1].split("\n## ")[0]


def recipe(page, heading):
    """The section's topic file, for the domain that the tests serve."""
    return re.search(r"```toml\n(.*?)```", section(page, heading), re.DOTALL)[1].replace(
        "example.edu.cn", "uni.test"
    )
