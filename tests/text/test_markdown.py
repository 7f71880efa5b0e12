from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from focused.text import markdown
from focused.text.markdown import Cell

READER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
SIGNS = [*"\\`*_[]()<>|~&#;!+-=.: 1a招", "amp;", "<b>", "http://a.test/"]
TEXTS = st.lists(st.sampled_from(SIGNS), min_size=1).map(lambda parts: " ".join("".join(parts).split()))


def read(written):
    """The blocks that a reader sees, and each one's text. Any other markup fails."""
    tokens = READER.parse(written)
    inlines = [token.children for token in tokens if token.type == "inline"]
    assert {child.type for children in inlines for child in children} <= {"text"}
    blocks = [token.tag for token in tokens if token.type != "inline" and token.nesting >= 0]
    return blocks, ["".join(child.content for child in children) for children in inlines]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(TEXTS.filter(bool))
def test_crawled_text_stays_text(text):
    assert read(markdown.paragraph(text)) == (["p"], [text])
    assert read(markdown.heading(2, markdown.escape(text))) == (["h2"], [text])
    assert read(markdown.table([[Cell(text), Cell("b")]]))[1] == [text, "b"]
    assert [token.content for token in READER.parse(markdown.code_block(text, text))] == [f"{text}\n"]
    assert [token.content for token in READER.parseInline(markdown.code(text))[0].children] == [text]


def test_an_address_cannot_end_its_link_or_run_a_script():
    opening, text, _ = READER.parseInline(markdown.link("a", "http://a.test/b) <c>?d&lt;"))[0].children
    assert (opening.attrs["href"], text.content) == ("http://a.test/b)%20%3Cc%3E?d&lt;", "a")
    assert markdown.link("a", "javascript:alert(1)") == markdown.image("a", "data:image/png,") == "a"


def test_a_merged_cell_is_repeated_in_each_place():
    rows = [[Cell("省"), Cell("分", columns=2)], [Cell("河北", rows=2), Cell("1"), Cell("2")], [Cell("3")]]
    sheet = markdown.merge([["省", "分"], ["河北", "1", "2"], ["", "3"]], [(0, 1, 0, 2), (1, 0, 2, 0)])
    for laid in (markdown.grid(rows), sheet):
        assert markdown.table_text(laid) == "省\t分\t分\n河北\t1\t2\n河北\t3"
        assert markdown.table(laid).endswith("| --- | --- | --- |\n| 河北 | 1 | 2 |\n| 河北 | 3 |  |")


def test_spans_cannot_blow_a_table_up():
    written = 500 * 21
    huge = markdown.grid([[Cell("字" * 20, 10**9, 10**9)] for _ in range(500)])
    sheet = markdown.merge([["字" * 20]] * 500, [(top, 0, 10**9, 10**9) for top in range(500)])
    for laid in (huge, sheet):
        assert len(markdown.table_text(laid)) < 2 * markdown.MAX_GROWTH * written
        assert all(any(cell.text for cell in row) for row in laid)
