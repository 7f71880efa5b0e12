import pytest

from focused.extract import Reader
from focused.records import Body
from focused.render.detection import needs_rendering
from tests.support.pages import on

SCRIPT = '<script src="/app.js"></script>'
APOLOGY = "We are sorry, but this site does not work properly without JavaScript. Please turn it on to go on."


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        (f'<div id="app"></div>{SCRIPT}', True),
        (f"<noscript>{APOLOGY}</noscript><p>{APOLOGY}</p>{SCRIPT}", True),
        (f"<p>{'{{ article.title }} {{ article.body }} ' * 4}</p>{SCRIPT}", True),
        ('<div id="app"></div>', False),
        ('<script>location.href = "/index.jsp"</script>', False),
        (on(1, extra=SCRIPT), False),
    ],
)
def test_a_page_that_needs_rendering_has_scripts_and_nothing_to_read(markup, expected):
    data = f"<html><body>{markup}".encode()
    assert needs_rendering(Reader().read(Body("http://www.uni.test/", data, "text/html")), data) is expected
