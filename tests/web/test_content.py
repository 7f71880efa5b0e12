"""Markdown as a tree of elements."""

from focused.text import markdown
from focused.web.content import LONGEST, tree_of


def test_markup_in_a_page_stays_text():
    text = "<script>alert(1)</script> *a* [b](http://a.test/) | &amp;"
    (paragraph,) = tree_of(markdown.paragraph(text))
    assert (paragraph["tag"], "".join(paragraph["children"])) == ("p", text)
    assert tree_of("<b>raw</b>") == [{"tag": "p", "children": ["<b>raw</b>"]}]


def test_a_list_keeps_its_numbers_and_a_link_its_address():
    (numbered,) = tree_of("3. [简章](http://a.test/b)")
    link = {"tag": "a", "children": ["简章"], "url": "http://a.test/b"}
    assert numbered["start"] == 3
    assert numbered["children"] == [{"tag": "li", "children": [{"tag": "p", "children": [link]}]}]


def test_a_page_that_is_too_long_or_too_deep_is_left_to_its_text():
    assert tree_of("长" * (LONGEST + 1)) is None
    assert tree_of(f"{'*a ' * 2000}b{' c*' * 2000}") is None
