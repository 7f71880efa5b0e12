import json
import os
import re
import threading
from base64 import b64encode
from hashlib import md5
from itertools import pairwise
from urllib.parse import parse_qsl, quote

import pytest

from tests.support.access import VERBOSE, leaks, recipes
from tests.support.pages import TOPIC, on, page
from tests.support.tls import Authority
from tests.support.web import Reply, redirect

USER, PASSWORD = "张三", "s3cret &口令+word"
ENV = {"LIB_USER": USER, "LIB_PASSWORD": PASSWORD, "FILES_PASSWORD": PASSWORD}
CAPTCHA = '<input name="captcha" placeholder="验证码">'


def cookies(hit):
    return dict(pair.split("=", 1) for pair in hit.headers.get("cookie", "").split("; ") if pair)


def login_page(token="", action="/login", extra=""):
    form = f"""<form method="post" action="{action}"><input type="hidden" name="lt" value="{token}">
        <input name="j_user"><input type="password" name="j_pw">{extra}<button>登录</button></form>"""
    markup = page("读者登录", "招生录取资料", extra=form)
    return Reply(markup.encode("gbk"), headers={"Content-Type": "text/html; charset=gbk"})


class Members:
    """A site in GBK whose sessions last `lifetime` pages. A guest meets each of `denials` in turn."""

    def __init__(self, pages, lifetime=1000, denials=None, **form):
        self.pages, self.lifetime, self.form = pages, lifetime, form
        self.denials = denials or [lambda: redirect("/login?back=%2F")]
        self.tokens, self.left, self.sessions, self.tries = {}, {}, [], 0
        self.lock = threading.Lock()

    def __call__(self, hit):
        with self.lock:
            session = cookies(hit).get("SESSIONID")
            if hit.path.startswith("/login"):
                return self.log_in(hit, session) if hit.method == "POST" else self.as_guest(None)
            if hit.path == "/robots.txt":
                return None
            if hit.path.startswith("/staff"):
                return redirect("/login")
            if not self.left.get(session):
                return self.as_guest(self.denials[len(self.sessions) % len(self.denials)]())
            self.left[session] -= 1
            found = self.pages.get(hit.path)
            return Reply(found.replace("SESSION", session), delay=0.02) if found else None

    def as_guest(self, reply):
        session, token = os.urandom(12).hex(), os.urandom(4).hex()
        self.tokens[session] = token
        reply = reply or login_page(token, **self.form)
        reply.headers["Set-Cookie"] = f"SESSIONID={session}; Path=/"
        return reply

    def log_in(self, hit, guest):
        self.tries += 1
        sent = dict(parse_qsl(hit.body.decode(), encoding="gbk"))
        if sent != {"lt": self.tokens.get(guest), "j_user": USER, "j_pw": PASSWORD}:
            return login_page(extra="<b>用户名或密码错误</b>")
        self.sessions.append(session := os.urandom(12).hex())
        self.left[session] = self.lifetime
        return Reply(
            status=302, headers={"Location": "/", "Set-Cookie": f"SESSIONID={session}; Path=/; HttpOnly"}
        )


def form_login(site, url=None):
    recipe = recipes("login.md")[0].replace("https://lib.uni.test/login", url or site.url("/login"))
    return recipe.replace('"lib.uni.test"', f'"{site.host}"')


def test_a_form_login_is_renewed_when_it_lapses_and_leaves_no_secret(job, web, tmp_path):
    authority, articles = Authority(tmp_path), [f"/a/{number}" for number in range(24)]
    outside = web.serve({"/out": on("out")})
    exits = [("/bye", "[退出]"), ("/user/doLogout.do", "详情"), ("/login", "登录"), outside.url("/out")]
    echo = f'<script>var sid = "SESSION"</script><input type="hidden" value="{PASSWORD}">'
    form = '<form id="search" action="/find" method="post"><input name="q"></form>'
    pages = {"/": on("home", [*articles, *exits, ("/rules", "退出机制")], extra=echo + form)}
    pages |= {path: on(path) for path in (*articles, "/rules", "/found")} | {
        "/find": page("结果", links=["/found"])
    }
    denials = [
        lambda: redirect("/login?back=%2F"),
        login_page,
        lambda: Reply("<script>alert('请先登录');location.href='/login'</script>"),
        lambda: Reply(page("提示", "登录已超时，请重新登录"), 403),
    ]
    members = Members(pages, lifetime=8, denials=denials)
    site = web.serve(members, "lib.uni.test", tls=authority.server("lib.uni.test"))
    topic = f'{TOPIC}[sites."lib.uni.test"]\nsearch = "#search"\n{form_login(site)}'

    job.crawl(
        site.url("/login"), topic=topic, env=ENV | authority.env, CONCURRENT_REQUESTS_PER_DOMAIN=4, **VERBOSE
    )

    assert set(job.kept) == {"/", "/rules", "/out", "/found", *articles}
    assert all(job.kept[path]["title"] == f"招生录取公告{path}" for path in articles)
    # Every session but the last was used up, so no lapse caused two logins.
    assert members.tries == len(members.sessions) >= 4
    assert [members.left[session] for session in members.sessions[:-1]] == [0] * (members.tries - 1)
    assert job.fates()["/bye"] == job.fates()["/user/doLogout.do"] == ("refused", "logout")
    assert job.fates()["/login"] == ("done", "redirect")
    assert not {"/bye", "/user/doLogout.do"} & set(site.paths)
    assert not any("cookie" in hit.headers for hit in outside.hits)
    assert job.export() and not leaks(job, PASSWORD, *members.sessions)


def test_a_failed_login_is_tried_once_and_its_links_in_the_next_run(job, web):
    members = Members({path: on(path) for path in ("/", "/b", "/c")})
    site = web.serve(members, "lib.uni.test")
    seeds = [site.url(path) for path in members.pages]

    job.crawl(*seeds, topic=TOPIC + form_login(site), ok=False, env=ENV | {"LIB_PASSWORD": "mistyped-secret"})

    assert members.tries == 1 and job.run.code != 0
    assert "The login to lib.uni.test failed: the site answered 密码错误" in job.run.last_line
    assert set(job.fates().values()) == {("refused", "login")}
    assert not leaks(job, "mistyped-secret")
    assert set(job.crawl(env=ENV).kept) == {"/", "/b", "/c"}


def test_a_password_goes_only_to_its_site_or_a_named_sign_on_and_each_obstacle_is_reported(job, web):
    thief = web.serve(lambda hit: login_page(), "www.other.test")

    def relaying(hit):
        return redirect(thief.url("/login"), 307) if hit.method == "POST" else login_page()

    def signing_on(hit):
        if hit.method == "POST" and dict(parse_qsl(hit.body.decode(), encoding="gbk"))["j_pw"] == PASSWORD:
            return redirect(portal.url("/enter?ticket=ST-one-time-ticket"))
        return login_page(action="") if hit.path.startswith("/cas") else None

    def entering(hit):
        if hit.path == "/enter?ticket=ST-one-time-ticket":
            moving = '<meta http-equiv="refresh" content="0;url=/portal">'
            return Reply(moving, headers={"Set-Cookie": "in=yes"})
        return on("portal") if cookies(hit) == {"in": "yes"} else None

    staff = [f"/staff/{number}" for number in range(8)]
    limited = Members({"/": on("limited", [*staff, "/open"]), "/open": on("open")})
    failing = {
        "/captcha": web.serve(Members({}, extra=CAPTCHA), "a.uni.test"),
        "/action": web.serve(Members({}, action=thief.url("/login")), "b.uni.test"),
        "/moved": web.serve({"/login": redirect(thief.url("/login"))}, "c.uni.test"),
        "/relayed": web.serve(relaying, "d.uni.test"),
    }
    sign_on, portal = web.serve(signing_on, "cas.id.test"), web.serve(entering, "portal.uni.test")
    partly = web.serve(limited, "e.uni.test")
    topic = TOPIC + "".join(map(form_login, [*failing.values(), partly]))
    topic += form_login(portal, sign_on.url(f"/cas?service={quote(portal.url('/enter'), safe='')}"))
    seeds = [*(site.url(path) for path, site in failing.items()), portal.url("/portal"), partly.url()]

    job.crawl(*seeds, topic=topic, env=ENV, **VERBOSE)

    fates = job.fates()
    assert set(job.kept) == {"/portal", "/", "/open"}
    assert not [hit for hit in web.log if hit.host == thief.host]
    assert fates["/captcha"] == ("refused", "captcha") and failing["/captcha"].pages.tries == 0
    assert {fates[path] for path in ("/action", "/moved", "/relayed", *staff)} == {("refused", "login")}
    assert limited.tries <= 3
    summary = job.run.output.rpartition("Finished:")[2]
    assert "a.uni.test failed: the login form has a captcha" in summary
    assert "b.uni.test failed: the password would go to another site, www.other.test" in summary
    assert f"c.uni.test failed: the login page leads to another site, {thief.url('/login')}" in summary
    assert "e.uni.test does not open every page" in summary
    assert not leaks(job, PASSWORD, "ST-one-time-ticket")


@pytest.mark.parametrize(("status", "retries"), [(503, None), (429, 0)])
def test_a_login_form_on_the_home_page_is_waited_for_while_it_is_down(job, web, status, retries):
    outages = [Reply("busy", status)]

    def answer(hit):
        if hit.method == "POST":
            return Reply(status=302, headers={"Location": "/index.jsp", "Set-Cookie": "in=yes"})
        if hit.path in ("/", "/robots.txt"):
            return redirect("/index.jsp") if hit.path == "/" else None
        if cookies(hit):
            return on(hit.path, ["/inside"])
        return outages.pop() if outages else login_page(action="")

    site = web.serve(answer, "lib.uni.test")

    job.crawl(
        site.url(), topic=TOPIC + form_login(site, site.url("/index.jsp")), env=ENV, RETRY_TIMES=retries
    )

    assert set(job.kept) == {"/index.jsp", "/inside"} and not outages
    form, post = next(pair for pair in pairwise(site.hits) if pair[1].method == "POST")
    assert status != 429 or post.start - form.start >= 0.2
    assert "The login" not in job.run.output


def basic(pages, password):
    right = "Basic " + b64encode(f"reader:{password}".encode()).decode()
    asking = Reply("who?", 401, {"WWW-Authenticate": 'Negotiate, Basic realm="files"'})
    return lambda hit: pages.get(hit.path) if hit.headers.get("authorization") == right else asking


def digest(pages):
    def hashed(*parts):
        return md5(":".join(parts).encode()).hexdigest()

    def answer(hit):
        nonce = "second" if hit.path == "/d2" else "first"
        sent = dict(re.findall(r'(\w+)="?([^",]*)', hit.headers.get("authorization", "")))
        counted = sent.get("nc", ""), sent.get("cnonce", ""), "auth"
        if sent.get("response") == hashed(
            hashed("reader", "r", PASSWORD), nonce, *counted, hashed("GET", hit.path)
        ):
            return pages.get(hit.path)
        return Reply("who?", 401, {"WWW-Authenticate": f'Digest realm="r", qop="auth", nonce="{nonce}"'})

    return answer


def test_http_authentication_and_exported_cookies_stay_on_their_sites(job, web):
    outside = web.serve({"/out": Reply("who?", 401, {"WWW-Authenticate": 'Basic realm="files"'})})
    shelf = {"/robots.txt": "User-agent: *\nDisallow: /closed", "/away": redirect(outside.url("/out"))}
    files = web.serve(basic(shelf | {"/f": on("f", ["/away", "/closed"])}, PASSWORD), "files.uni.test")
    hashed = web.serve(digest({"/d": on("d", ["/d2"]), "/d2": on("d2")}), "digest.files.uni.test")
    other = web.serve(basic({}, "another password"), "other.files.uni.test")
    token = "exported-0123456789abcdef"

    def forum(hit):
        pages = {
            "/b": on("b", ["/lapsed", "/teaser", "/check"]),
            "/teaser": on("teaser", extra="登录后查看全文"),
            "/check": page("安全验证", "访问过于频繁", extra=f"<form>{CAPTCHA}</form>"),
        }
        is_in = cookies(hit) == {"auth": token}
        return pages[hit.path] if is_in and hit.path in pages else redirect("/member.php?mod=login")

    bbs = web.serve(forum, "bbs.uni.test")
    shop = web.serve(lambda hit: on("shop") if cookies(hit) == {"auth": token} else None, "shop.uni.test")
    lines = [
        f"#HttpOnly_.uni.test\tTRUE\t/\tFALSE\t0\tauth\t{token}",
        "bank.test\tFALSE\t/\tFALSE\t0\tpin\t1",
    ]
    (job.root / "cookies.txt").write_text("\n".join(lines))
    (job.root / "shop.json").write_text(json.dumps([{"name": "auth", "value": token, "domain": shop.host}]))
    topic = TOPIC + "".join(recipes("login.md")[1:]) + "lapsed = '登录后查看全文'\n"
    topic += '[sites."shop.uni.test"]\nlogin.cookies = "shop.json"\n'
    denied = [f"/no/{number}" for number in range(4)]
    seeds = [files.url("/f"), hashed.url("/d"), bbs.url("/b"), shop.url("/shop"), *map(other.url, denied)]

    job.crawl(*seeds, topic=topic, env=ENV, **VERBOSE)

    fates = job.fates()
    assert set(job.kept) == {"/f", "/d", "/d2", "/b", "/shop"}
    assert fates["/closed"] == ("refused", "robots") and fates["/check"] == ("refused", "captcha")
    assert {fates[path] for path in ("/lapsed", "/teaser", *denied)} == {("refused", "login")}
    assert sum("authorization" in hit.headers for hit in web.log if hit.host == other.host) == 1
    assert outside.paths == ["/out"] and not {"authorization", "cookie"} & set(outside.hits[0].headers)
    assert "export the cookies again" in job.run.output and "turned down the user" in job.run.output
    assert not leaks(job, PASSWORD, f"reader:{PASSWORD}", token)


def test_http_authentication_goes_on_when_robots_txt_expires_during_a_challenge(job, web, tmp_path):
    (tmp_path / "forgetful.py").write_text(
        "from focused.downloadermiddlewares.robots import RobotsMiddleware\n"
        "class Robots(RobotsMiddleware):\n    lifetime = 0\n"
    )
    nonces = iter(range(1000))

    def ask_anew(hit):
        """Each nonce is good for one answer, so every request is challenged."""
        if "nc=00000001" in hit.headers.get("authorization", ""):
            return {"/": on("/", ["/a"]), "/a": on("a")}.get(hit.path)
        return Reply("who?", 401, {"WWW-Authenticate": f'Digest realm="r", qop=auth, nonce="{next(nonces)}"'})

    site = web.serve(ask_anew, "files.uni.test")
    middlewares = {"focused.downloadermiddlewares.robots.RobotsMiddleware": None, "forgetful.Robots": 100}
    topic = TOPIC + recipes("login.md")[1]
    job.crawl(site.url(), topic=topic, env=ENV, import_from=tmp_path, DOWNLOADER_MIDDLEWARES=middlewares)
    assert set(job.kept) == {"/", "/a"}


def test_a_missing_variable_is_refused_at_start_with_its_line(job, web):
    site = web.serve({}, "lib.uni.test")

    job.crawl(site.url(), topic=TOPIC + form_login(site), ok=False, env={"LIB_USER": USER})

    assert job.run.code != 0 and not web.log
    assert job.run.last_line.endswith(
        "seeds.toml, line 8: sites.lib.uni.test.login.password: "
        "the environment variable LIB_PASSWORD is not set"
    )
