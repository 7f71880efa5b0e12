"""The manual's examples, so that tests run them as printed."""

import re

from tests.support.process import ROOT


def example(page, containing):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return next(block for block in re.findall(r"```python\n(.*?)```", text, re.S) if containing in block)
