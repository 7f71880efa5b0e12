"""Generated pages as the reader would give them, for tests that need no HTML."""

from focused.records import Page
from tests.support.pages import prose


def on(key):
    return Page(f"http://www.uni.test/on/{key}", title="招生录取公告", text=prose(key))


def off(key):
    return Page(f"http://www.uni.test/off/{key}", title="校园生活提示", text=prose(key, on_topic=False))


def about(phrase, key=0):
    """A page that dwells on `phrase` amid everyday prose."""
    text = f"{phrase}。" * 6 + prose(f"{phrase}{key}", on_topic=False)
    return Page(f"http://www.uni.test/about/{key}", title=phrase, text=text)
