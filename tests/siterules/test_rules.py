import pytest

from focused.config.sites import Sites
from focused.records import Page
from focused.siterules.rulings import rule_on
from focused.topic import Topic, TopicSpec
from focused.topic.relevance import judge
from focused.topic.spec import parse_spec
from focused.values import BadValue


def spec(lines):
    return parse_spec(f'[sites."a.test"]\n{lines}')


def sites(lines):
    return Sites(spec(lines).sites)


@pytest.mark.parametrize(
    ("line", "key", "cause"),
    [
        ("skip = '*.pdf'", "skip", "not a regular expression"),
        ("skip = ['']", "skip", "empty"),
        ('keep = "\\bzs"', "keep", "single quotes"),
        ("details = 'x'", "details", "did you mean detail?"),
        ("read = 'div['", "read", "not a CSS selector"),
        ("ignore = ['p', 'p::text']", "ignore", "not a CSS selector"),
        ("fields.a = 'h1 >'", "fields.a.css", "not a CSS selector"),
        ("fields.a = 'h1:frist'", "fields.a.css", "not a CSS selector"),
        ("fields.a = '//h1'", "fields.a.css", "write an XPath as"),
        ("fields.a = { xpath = '//h1[' }", "fields.a.xpath", "not an XPath"),
        ("fields.a = { xpath = '//h1[ends-with(., 1)]' }", "fields.a.xpath", "has no ends-with"),
        ("fields.a = { json = 'a..b' }", "fields.a.json", "not a JSON path"),
        ("fields.a = { json = 'size(a)' }", "fields.a.json", "no function size"),
        ("fields.a = { regex = '(' }", "fields.a.regex", "not a regular expression"),
        ("fields.a = { type = 'date' }", "fields.a", "one of css, xpath"),
        ("fields.a = { css = 'p', xpath = '//p' }", "fields.a", "not both"),
        ("fields.a = { css = 'p', requird = true }", "fields.a.requird", "did you mean required?"),
        ("fields.a = { css = 'p', replace = { a = '\\2' } }", "fields.a.replace", "cannot replace"),
        ("fields.a = { css = 'p', type = 'integer', default = 'x' }", "fields.a.default", "integer"),
        ("fields.a = { css = 'p', type = 'number', default = nan }", "fields.a.default", "finite"),
        ("fields.a = { css = 'p', default = 'x', required = true }", "fields.a", "cannot have a default"),
        ("fields.'a b' = 'p'", "fields.a b", "a field's name"),
        ("links = { css = 'a', url = '/{id}' }", "links.url", "needs json"),
        ("links = { json = 'a', url = '/{id' }", "links.url", "brace"),
    ],
)
def test_a_wrong_rule_is_refused_by_its_key(line, key, cause):
    with pytest.raises(BadValue) as caught:
        sites(line)
    assert ".".join(caught.value.keys) == f"a.test.{key}"
    assert cause in caught.value.cause


def test_rules_are_accepted_as_people_type_them():
    rules = sites(
        'skip = "\\d{1,3},\\d"\n'
        "fields.标题 = { css = “h1:contains('通知')” }\n"
        'fields.a = { xpath = \'//p[re:test(., "f(x)") and (has-class("a") or position() = 1)]/text()\' }\n'
        "fields.b = { css = 'p', type = 'date', default = 2024-03-05 }"
    ).policy("www.a.test")
    assert [each.pattern for each in rules.skip] == [r"\d{1,3},\d"]
    assert (list(rules.fields), rules.fields["b"].default) == (["标题", "a", "b"], "2024-03-05")


@pytest.mark.parametrize(
    ("lines", "path", "hops", "refused"),
    [
        ("skip = 'x'\nkeep = 'x'", "/x", "L", True),
        ("skip = 'x'", "/x", "R", True),
        ("skip = 'x'", "/x", "", False),
        ("skip = '通知'", "/?q=%CD%A8%D6%AA", "L", True),
        ("follow = 'y'", "/x", "LX", True),
        ("follow = 'y'", "/x", "LE", False),
        ("detail = 'y'", "/x", "L", False),
        ("list = 'y'", "/x", "L", False),
        ("detail = 'y'\nlist = 'z'", "/x", "L", True),
    ],
)
def test_a_link_is_refused_by_its_address_and_how_it_was_found(lines, path, hops, refused):
    assert bool(sites(lines).policy("a.test").link_refusal(f"http://a.test{path}", hops)) == refused


def test_beside_a_topic_required_fields_only_drop_pages():
    rules = sites("fields.n = { css = 'p', required = true }")
    full, empty = (
        Page("http://a.test/", fields={"n": 0}),
        Page("http://a.test/", fields={"n": None}, unmatched="n"),
    )
    rules = rules.policy("a.test")
    assert rule_on(full, rules, alone=False) is None
    assert rule_on(full, rules, alone=True).keeps
    judgement = judge(empty, Topic(TopicSpec(words={"招生": 1})), rules)
    assert str(judgement.refusal(0.5)) == "rule: lacks the required field n"
    assert judgement.refusal(0) is None


@pytest.mark.parametrize(
    ("lines", "by_rules", "from_seeds"),
    [
        ("detail = 'x'", True, False),
        ("fields.a = { css = 'p', required = true }", True, False),
        ("fields.a = 'p'\nkeep = 'x'", False, True),
        ("detail = 'x'\n[words]\n招生 = 1", False, False),
        ("detail = 'x'\n[samples]\nseeds = true", False, True),
    ],
)
def test_rules_are_the_topic_when_nothing_else_is(lines, by_rules, from_seeds):
    assert (spec(lines).by_rules, spec(lines).from_seeds) == (by_rules, from_seeds)
