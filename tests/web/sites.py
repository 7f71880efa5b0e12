"""Generated sites for the console to crawl."""

from html import escape

from tests.support.pages import off, on, page, prose
from tests.support.web import Reply

WORDS = "招生:3, 录取:2, 报考"
HOSTILE = '=1+1 𠮷<img src=x onerror="document.title=1"><script>document.title=1</script>招生'
PAGES = {
    "/a": on("甲"),
    "/hostile": page(escape(HOSTILE), f"𠮷𠮷独角兽{escape('<b>粗</b>')}。{prose('hostile')}"),
    "/long": page("招生录取问答", "".join(prose(number) for number in range(100))),
    "/unsure": page("校园简讯", f"{prose('unsure', on_topic=False)}另有报考事宜。"),
    "/chores": off("乙"),
}
_LINKS = [*PAGES, "/missing", ("http://elsewhere.test/", "友情链接")]


def campus(web):
    return web.serve(PAGES | {"/": off("首页", _LINKS)})


def endless(web):
    """The campus, and a slow chain of pages on the topic that lasts for as long as a test needs."""

    def answer(hit):
        if not hit.path.startswith("/n/"):
            return (PAGES | {"/": off("首页", [*_LINKS, "/n/1"])}).get(hit.path)
        number = int(hit.path.removeprefix("/n/"))
        return Reply(on(number, [(f"/n/{number + 1}", "招生通知")]), delay=0.1)

    return web.serve(answer)
