import json
import os
import re
import shlex
import signal
import socket
import time
from pathlib import Path

import pytest

from focused.render.browser import PROGRAMS, find_browser
from tests.support import bare
from tests.support.pages import TOPIC, off, on, page, prose
from tests.support.process import ROOT
from tests.support.web import Reply, in_turn, redirect

RECIPE, MOBILE_RECIPE = re.findall(
    r"```toml\n(.*?)```", (ROOT / "docs/rendering.md").read_text("utf-8"), re.S
)

APP = """
fetch("/api" + location.pathname).then(reply => reply.json()).then(data => app.innerHTML = data.html);
"""


def app_page(script="", source=""):
    tag = f'<script src="{source}"></script>' if source else ""
    return f'<!doctype html><title>网站</title><body><div id="app"></div>{tag}<script>{script}</script>'


def code(text, **headers):
    return Reply(text, headers={"Content-Type": "text/javascript"} | headers)


def article(key, links=()):
    anchors = "".join(f'<a href="{href}">招生</a>' for href in links)
    return f"<main><h1>招生录取公告{key}</h1><p>{prose(key)}</p>{anchors}</main>"


def data(key, links=(), **headers):
    return Reply(
        json.dumps({"html": article(key, links)}), headers={"Content-Type": "application/json"} | headers
    )


class Recorded:
    """The real browser, behind a script that notes the process id of each start."""

    def __init__(self, folder):
        self.path, self._file = folder / "browser", folder / "browser.pids"
        program, file = shlex.quote(find_browser(None)), shlex.quote(str(self._file))
        self.path.write_text(f'#!/bin/sh\necho $$ >> {file}\nexec {program} "$@"\n')
        self.path.chmod(0o755)

    @property
    def pids(self):
        return list(map(int, self._file.read_text().split()))

    def has_ended(self):
        for _ in range(600):
            try:
                os.kill(self.pids[-1], 0)
            except ProcessLookupError:
                return True
            time.sleep(0.1)
        return False


@pytest.fixture
def browser(tmp_path):
    return Recorded(tmp_path)


def test_the_recipe_renders_script_only_pages_and_the_named_site(web, job):
    late = f"<script>document.querySelector('p').append('{prose('late')}')</script>"
    app = web.serve({"/app": on("app", extra=late)}, host="app.example.edu.cn")
    in_gbk = app_page(f"app.innerHTML = '{article('gbk', ['/found?q=招生'])}'").encode("gbk")
    site = web.serve(
        {
            "/home": Reply(app_page(source="/app.js"), headers={"Set-Cookie": "token=abc", "ETag": '"app"'}),
            "/app.js": code(APP),
            "/api/home": data("home", ["/second", "/static", "/gbk", "/post", "/moves", app.url("/app")]),
            "/second": app_page(source="/app.js"),
            "/api/second": redirect("/api/moved"),
            "/api/moved": data("second"),
            "/static": on("static", extra=late),
            "/gbk": Reply(in_gbk, headers={"Content-Type": "text/html"}),
            "/found?q=%D5%D0%C9%FA": on("found"),
            "/post": app_page(
                """const token = document.cookie; document.cookie = "made=here";
                fetch("/api/post", {method: "POST", body: "词=招生", headers: {"X-Token": token}})
                    .then(reply => reply.json()).then(data => app.innerHTML = data.html)"""
            ),
            "/api/post": data("post"),
            "/moves": app_page("setTimeout(() => window['loca' + 'tion'].assign(atob('L3RhcmdldA==')), 50)"),
            "/target": on("target"),
        },
        host="www.example.edu.cn",
    )
    job.crawl(site.url("/home"), topic=RECIPE, FOCUSED_LANGUAGES="zh", LOG_LEVEL="INFO")

    texts = {path: item["text"] for path, item in job.kept.items()}
    assert set(texts) == {"/home", "/second", "/static", "/gbk", "/found", "/post", "/target", "/app"}
    assert all(prose(path[1:]) in text for path, text in texts.items())
    assert prose("late") in texts["/app"] and prose("late") not in texts["/static"]
    assert [site.paths.count(path) for path in ("/home", "/app.js", "/target")] == [1, 1, 1]
    post = next(hit for hit in site.hits if hit.path == "/api/post")
    assert (post.method, post.body.decode(), post.headers["x-token"]) == ("POST", "词=招生", "token=abc")
    assert set(post.headers["cookie"].split("; ")) == {"token=abc", "made=here"}
    assert all("focused" in hit.headers["user-agent"] for hit in web.log)
    assert "'response_received_count': 9," in job.run.output
    with job.folder.open_store() as store:
        entries = [entry for batch in store.links.batches() for entry in batch]
        assert {store.visits.get(entry.key).etag for entry in entries} == {""}


def test_the_browser_obeys_the_limits_and_has_no_network_of_its_own(web, job):
    outsider = web.serve({"/lib.js": code("")}, host="cdn.other.test")
    sibling = web.serve(
        {"/open": data("open", **{"Access-Control-Allow-Origin": "*"}), "/shut": data("shut")},
        host="api.uni.test",
    )
    with bare.forbidden() as port, socket.socket(type=socket.SOCK_DGRAM) as stun:
        stun.bind(("127.0.0.1", 0))
        stun.setblocking(False)
        site, inner = web.serve(), f"inner.uni.test:{port}"
        direct, stun_port = f"127.0.0.1:{site.port}", stun.getsockname()[1]
        report = article("home").replace("</p>", "通过${passed}，饼干[${document.cookie}]。</p>")
        script = f"""
        const tries = ["/secret/a", "/to-secret", "/to-outside", "/to-inner", "/denied", "http://{inner}/",
            "{outsider.url("/lib.js")}", "{sibling.url("/shut")}", "{sibling.url("/open")}"]
            .map(url => fetch(url));
        tries.push(fetch("/erase", {{method: "DELETE"}}));
        const socket = new WebSocket("ws://{direct}/socket");
        const closed = new Promise(done => socket.onclose = done);
        navigator.sendBeacon("/beacon");
        window.open("http://{direct}/window");
        new Worker(URL.createObjectURL(new Blob(['fetch("http://{direct}/worker")'])));
        if (window.RTCPeerConnection) {{
            const peer = new RTCPeerConnection({{iceServers: [{{urls: "stun:127.0.0.1:{stun_port}"}}]}});
            peer.createDataChannel(""); peer.setLocalDescription();
        }}
        setInterval(() => fetch("/poll"), 20);
        Promise.allSettled([...tries, closed]).then(all => {{
            const passed = all.flatMap((each, at) => each.value?.ok ? [at] : []);
            app.innerHTML = `{report}`;
            document.forms[0].submit();
        }});
        """
        extras = (
            f'<link rel="stylesheet" href="/a.css"><link rel="prefetch" href="http://{direct}/next">'
            f'<link rel="preconnect" href="http://127.0.0.2:{port}">'
            '<img src="/a.png"><video src="/a.mp4"></video>'
            '<iframe src="/secret/frame"></iframe><form method="post" action="/form"></form>'
        )
        site.pages |= {
            "/robots.txt": "User-agent: focused\nDisallow: /secret",
            "/": Reply(
                app_page(script, outsider.url("/lib.js")) + extras, headers={"Set-Cookie": "id=1; HttpOnly"}
            ),
            "/to-secret": redirect("/secret/b"),
            "/to-outside": redirect(outsider.url("/lib.js")),
            "/to-inner": redirect(f"http://{inner}/"),
        }
        job.crawl(
            site.url(),
            FOCUSED_RENDER="always",
            FOCUSED_HOSTS=web.hosts | {"inner.uni.test": "127.0.0.2"},
            FOCUSED_NETWORKS="127.0.0.1/32",
            FOCUSED_DENY="/denied",
            FOCUSED_ALLOW="/articles",
            LOG_LEVEL="INFO",
        )
        with pytest.raises(BlockingIOError):
            stun.recv(1)

    assert "通过8，饼干[]。" in job.kept["/"]["text"]
    assert sorted(site.paths) == ["/", *["/poll"] * 3, "/to-inner", "/to-outside", "/to-secret"]
    assert not [hit for hit in web.log if hit.host == outsider.host]
    assert f"rendered without {outsider.url('/lib.js')} (domain:" in job.run.output


def test_a_crash_or_a_failed_request_costs_a_retry_and_a_hang_costs_the_rendering(web, job, browser):
    def crash(hit):
        os.kill(browser.pids[0], signal.SIGKILL)
        return data("home")

    replies = iter([crash, lambda hit: data("home", ["/flaky", "/hangs"])])
    site = web.serve(
        {
            "/home": app_page(APP),
            "/api/home": lambda hit: next(replies)(hit),
            "/flaky": app_page(APP),
            "/api/flaky": in_turn(Reply(status=503), data("flaky")),
            "/hangs": on("hangs", extra="<script>for (;;);</script>"),
        }
    )
    job.crawl(site.url("/home"), FOCUSED_RENDER="always", FOCUSED_BROWSER=browser.path, DOWNLOAD_TIMEOUT=8)

    assert all(prose(key) in job.kept[f"/{key}"]["text"] for key in ("home", "flaky", "hangs"))
    assert (site.paths.count("/api/home"), site.paths.count("/api/flaky")) == (2, 2)
    assert f"The scripts of {site.url('/hangs')} hang" in job.run.output
    assert len(browser.pids) == 2 and browser.has_ended()


def test_a_429_to_a_pages_own_request_holds_the_host_and_costs_the_page_no_try(web, job):
    slow_down = Reply(status=429, headers={"Retry-After": 3})
    site = web.serve({"/home": app_page(APP), "/api/home": in_turn(slow_down, data("home"))})
    job.crawl(site.url("/home"), FOCUSED_RENDER="auto", RETRY_TIMES=0)

    assert prose("home") in job.kept["/home"]["text"]
    refused, again = site.hits[1:3]
    assert refused.status == 429 and again.start - refused.end >= 2.9


def test_a_login_serves_its_own_scripts_only_and_stays_out_of_the_page(web, job):
    secret = "0123456789abcdef0123"
    (job.root / "cookies.txt").write_text(f"www.uni.test\tFALSE\t/\tFALSE\t0\ttoken\t{secret}\n")
    shown = article("home").replace("</p>", "凭证${document.cookie}。</p>")
    site = web.serve(
        {"/home": app_page(f"fetch('/own').then(() => app.innerHTML = `{shown}`)"), "/own": "{}"}
    )
    borrow = f"fetch('{site.url('/borrowed')}', {{credentials: 'include'}})"
    other = web.serve({"/other": on("other", extra=f"<script>{borrow}</script>")}, host="www.other.test")
    topic = f'{TOPIC}[sites."uni.test"]\nlogin.cookies = "cookies.txt"\n'
    job.crawl(site.url("/home"), other.url("/other"), topic=topic, FOCUSED_RENDER="always")

    cookies = {hit.path: hit.headers.get("cookie") for hit in site.hits}
    assert cookies == {"/home": f"token={secret}", "/own": f"token={secret}", "/borrowed": None}
    assert f"凭证token={'*' * len(secret)}。" in job.kept["/home"]["text"]


def test_auto_renders_routes_as_pages_and_a_list_that_the_engine_leaves_empty(web, job):
    views = {"#/": '<a href="#/n/1">招生公告一</a>', "#/n/1": article(1), "#/n/2": article(2)}
    drawn = """list.innerHTML = '<li><a href="/fo' + 'und">招生公告</a></li>'"""
    site = web.serve(
        {
            "/": app_page(f"app.innerHTML = {json.dumps(views)}[location.hash || '#/']"),
            "/list": page("招生", prose("list")[:120], extra='<ul id="list"></ul>')
            + f"<script>if (window.customElements) {{ {drawn} }}</script>",
            "/found": on("found"),
        }
    )
    job.crawl(site.url(), site.url("/#/n/2"), site.url("/list"), FOCUSED_RENDER="auto")
    texts = {item["url"].removeprefix(site.origin): item["text"] for item in job.items}
    assert prose(1) in texts["/#/n/1"] and prose(2) in texts["/#/n/2"] and "/found" in texts
    assert "hold more" not in job.run.output


def test_the_browser_ends_with_a_killed_crawler(web, job, browser):
    site = web.serve({"/home": app_page(APP), "/api/home": Reply(delay=20)})
    settings = {"FOCUSED_RENDER": "auto", "FOCUSED_BROWSER": browser.path}
    job.crawl(site.url("/home"), until=lambda: "/api/home" in site.paths, stop=signal.SIGKILL, **settings)
    assert browser.has_ended()


def test_without_a_browser_one_line_says_how_to_install_it(web, job, tmp_path):
    if any(Path(path).is_absolute() and Path(path).exists() for path in PROGRAMS):
        pytest.skip("a browser is installed where no PATH hides it")
    site = web.serve({"/": app_page()})
    job.crawl(site.url(), FOCUSED_RENDER="auto", env={"PATH": str(tmp_path)}, ok=False)
    assert job.run.code and "apt install chromium" in job.run.last_line and not web.log


def test_a_browser_that_will_not_start_ends_the_crawl_and_leaves_the_page_queued(web, job, browser):
    browser.path.write_text("#!/bin/sh\nexit 1\n")
    job.crawl(
        web.serve({"/": app_page()}).url(), FOCUSED_RENDER="auto", FOCUSED_BROWSER=browser.path, ok=False
    )
    assert job.run.code and f"{browser.path} did not start" in job.run.last_line
    assert job.fates()["/"][0] in ("queued", "waiting")


def test_another_project_renders_with_the_middleware_alone(web, tmp_path):
    site = web.serve(
        {"/home": app_page(APP), "/api/home": redirect("/api/moved"), "/api/moved": data("home")}
    )
    url = f"http://127.0.0.1:{site.port}/home"
    middlewares = {"focused.downloadermiddlewares.render.RenderMiddleware": 120}
    crawl = bare.crawl(tmp_path, [url], DOWNLOADER_MIDDLEWARES=middlewares, FOCUSED_RENDER="auto")
    assert prose("home") in crawl.body(url).decode() and crawl.pages[url]["flags"] == ["rendered"]


def test_the_mobile_recipe_asks_as_a_phone_and_keeps_copies_once(web, job):
    def small(key, head=""):
        text = prose(key)[:300].replace("、", " ") + "扫码下载客户端，随时查看更多内容。"
        return page(f"招生录取公告{key}", text, head=head)

    phone, old = (
        web.serve(host="m.example.edu.cn"),
        web.serve({"/old": off("old")}, host="old.example.edu.cn"),
    )
    site = web.serve(host="www.example.edu.cn")
    screen = app_page(f"app.innerHTML = `{article('screen').replace('</p>', '宽${screen.width}。</p>')}`")
    alternate = f'<link rel="alternate" media="only screen" href="{phone.url("/view?id=3")}">'
    site.pages |= {
        "/": on(
            "home", ["/news/1.htm", "/news/2.htm", "/news/3.htm", "/news/4.htm", "/screen", old.url("/old")]
        ),
        "/news/1.htm": on(1, [phone.url("/news/1.htm"), "/m/news/1.htm"]),
        "/m/news/1.htm": small(1),
        "/news/2.htm": on(2, ["/a/2"]),
        "/a/2": small(2, '<link rel="canonical" href="/news/2.htm">'),
        "/news/3.htm": on(3, [phone.url("/view?id=3")], head=alternate),
        "/news/4.htm": on(4, [phone.url("/four"), phone.url("/five")]),
        "/screen": screen,
    }
    phone.pages |= {
        "/news/1.htm": small(1),
        "/view?id=3": small(3).replace("招生录取公告3", "手机版招生"),
        "/four": small(4),
        "/five": small(5, f'<link rel="canonical" href="{site.url()}">'),
    }
    job.crawl(site.url(), topic=MOBILE_RECIPE, FOCUSED_RENDER="auto")

    news = {site.url(f"/news/{number}.htm") for number in range(1, 5)}
    assert {item["url"] for item in job.items} == news | {site.url(), site.url("/screen"), phone.url("/five")}
    assert len(phone.hits) == 4 and job.fates()["/a/2"] == ("done", "duplicate")
    assert "宽390。" in job.kept["/screen"]["text"]
    for hit in web.log:
        agent, is_phone = hit.headers["user-agent"], hit.host != old.host
        assert "focused" in agent and ("Mobile" in agent) == ("sec-ch-ua-mobile" in hit.headers) == is_phone
