"""Generated pages in the spellings that common systems use, run in the real engine."""

# ruff: noqa: E501 (markup and scripts read best unbroken)

import json
from urllib.parse import parse_qsl, unquote, urlsplit

import pytest

from focused.extract import Reader
from focused.extract.scripted.needs import signs_of
from focused.records import Body
from focused.scripts.tools import Turn
from tests.support.scripted import ORIGIN, Site, framed, listing, paths, rows, title

WRITE = """function createPageHTML(n, at, name, ext) { for (var i = 0; i < n; i++) document.write(i == at
    ? "<b>" + (i + 1) + "</b>" : "<a href=\\"" + name + (i ? "_" + i : "") + "." + ext + "\\">" + (i + 1) + "</a>") }"""
FILL = """function createPageHTML(id, n, at, name, ext, total) {
    var head = document.getElementsByTagName("head")[0], style = document.createElement("link");
    head.insertBefore(style, head.childNodes[0]);
    document.getElementById(id).innerHTML = "共" + n + "页<a href='" + name + "_" + at + "." + ext + "'>下一页</a>" }"""
GO = "<script>function turn(n) { location.href = 'index_' + (n - 1) + '.html' }</script>"
PAGERS = {
    "written": f'<script>{WRITE};createPageHTML(4, 0, "index", "html")</script>',
    "in a file": '<script src="/images/x.js"></script><script>createPageHTML(4, 0, "index", "html")</script>',
    "filled in": f'<div id="p"></div><script>{FILL};createPageHTML("p", 9, 1, "index", "html", 90)</script>',
    "variables": """<script><!--
        var currentPage = 0; var countPage = 3//共多少页
        if (countPage > 1) document.write("<a href=\\"index" + "_" + (currentPage + 1) + ".html\\">下一页</a>");
        //--></script>""",
    "after a library": f"""<script>{WRITE}; new Swiper(".top", {{loop: true}}); $(".a").slide({{}}).fadeIn();
        createPageHTML(2, 0, "index", "html")</script>""",
    "when ready": """<div class="page"></div><script>$(function () { var totalPages = 5, h = "";
        for (let i = 1; i < totalPages; i++) h += `<a href="index_${i}.html">${i + 1}</a>`; $(".page").html(h) })</script>""",
    "link": f'<a href="javascript:turn(2)">下一页</a>{GO}',
    "number": f'<span>1</span><a href="#" onclick="turn(2); return false">2</a>{GO}',
    "button": f'<input type="button" value="下一页" onclick="turn(\'2\')">{GO}',
    "drop-down": f'共3页<select onchange="turn(this.value)"><option>1<option>2<option>3</select>{GO}',
    "listener": f'<a class="n" data-page="2">下页</a>{GO}'
    '<script>$(document).on("click", ".n", function () { turn($(this).data("page")) })</script>',
    "plug-in": f"""<div id="p"></div>{GO}<script>$("#p").pagination({{pageIndex: 0, pageSize: 3, total: 9}});
        $("#p").on("pageClicked", function (event, data) {{ turn(data.pageIndex + 1) }})</script>""",
    "plug-in with a callback": f"""<div id="p"></div>{GO}
        <script>$("#p").createPage({{pageCount: 4, current: 1, backFn: function (p) {{ turn(p) }}}})</script>""",
    "layui": f"""<div id="p"></div>{GO}<script>layui.use("laypage", function () {{ layui.laypage.render(
        {{elem: "p", count: 30, jump: function (at, first) {{ if (!first) turn(at.curr) }}}}) }})</script>""",
}


@pytest.mark.parametrize("spelling", PAGERS)
def test_a_pager_gives_its_next_page(spelling):
    site = Site({"/images/x.js": WRITE})
    head = '<script src="/js/jquery-1.8.3.js"></script><script src="/js/counter.js"></script>'
    findings = site.page(listing(PAGERS[spelling], head=head))
    assert findings.next == f"{ORIGIN}/tzgg/index_1.html"
    assert {"/tzgg/index_1.html", "/a/1.html"} <= paths(findings)
    assert findings.trouble is None
    assert site.fetched == (["/images/x.js"] if spelling == "in a file" else [])


def test_a_pagers_form_is_sent_by_get_in_the_pages_encoding():
    pager = """<table><form name="f" action="list.jsp"><input type="hidden" name="c" value="招生">
        <input type="hidden" name="p"><tr><td><a href="javascript:go(2)">下一页</a></form></table>
        <script>function go(n) { document.f.p.value = n; document.f.submit() }</script>"""
    findings = Site().page(listing(pager).replace("utf-8", "gbk"), encoding="gbk")
    assert findings.next == f"{ORIGIN}/tzgg/list.jsp?c=%D5%D0%C9%FA&p=2"


@pytest.mark.parametrize(
    ("pager", "trouble"),
    [
        ('共40页<script src="/gone.js"></script><script>showPages(40)</script>', "pager"),
        ("<a onclick=\"$.post('/list', {p: 2})\">下一页</a><script>var a</script>", "post"),
        ('<form name="f" method="post"></form><a href="javascript:f.submit()">下一页</a>', "post"),
        ('1/1 页 <a href="javascript:;">下一页</a><script>var a</script>', None),
    ],
)
def test_a_pager_that_gives_no_address_is_a_trouble(pager, trouble):
    findings = Site().page(listing(pager))
    assert (findings.next, findings.trouble) == (None, trouble)


VIEW = "function view(id) { window.open('/view.do?id=' + id) }"
ROWS = {
    "onclick": ('<li><a href="javascript:void(0)" onclick="view(\'{n}\')">{title}</a></li>', VIEW),
    "href": ('<li><a href="javascript:view({n})">{title}</a></li>', VIEW),
    "row": ('<table><tr onclick="view({n})"><td>{n}</td><td>{title}</td></tr></table>', VIEW),
    "inline": ('<li onClick="location = base + {n}">{title}</li>', "var base = '/view.do?id='"),
    "two values": (
        '<li><a href="#" onclick="show(\'/view.do\', {n})">{title}</a></li>',
        "function show(path, id) { hit(id); top.location.assign(path + '?id=' + id) }",
    ),
    "element": (
        '<li><a href="#" nid="{n}" onclick="show(this)">{title}</a></li>',
        VIEW + "function show(a) { view(a.getAttribute('nid')) }",
    ),
    "form": (
        '<li><a href="javascript:show({n})">{title}</a></li>',
        """document.write('<form id="f" action="/view.do"><input type="hidden" name="id" id="i"></form>');
        function show(id) { $("#i").val(id); $("#f").submit() }""",
    ),
    "jQuery": (
        '<li data-id="{n}">{title}</li>',
        VIEW + "$(function () { $('#list li').click(function () { view($(this).attr('data-id')) }) })",
    ),
    "bubbling": (
        '<li data-id="{n}">{title}</li>',
        VIEW + "list.addEventListener('click', (e) => view(e.target.closest('li').dataset.id))",
    ),
    "in a file": ('<li><a href="javascript:view({n})">{title}</a></li>', ""),
}


@pytest.mark.parametrize("spelling", ROWS)
def test_rows_that_pass_an_id_give_their_addresses_with_their_titles(spelling):
    row, code = ROWS[spelling]
    entries = "".join(row.format(n=n, title=title(n)) for n in (31, 32, 33))
    site = Site({"/js/site.js": "" if code else VIEW})
    markup = framed(
        f'<ul id="list">{entries}</ul><script>{code}</script>', '<script src="/js/site.js"></script>'
    )
    anchors = {link.url: link.anchor for link in site.page(markup).page.links}
    assert all(title(n) in anchors[f"{ORIGIN}/view.do?id={n}"] for n in (31, 32, 33))


def test_controls_that_act_are_not_followed():
    entries = "".join(
        f'<li><a onclick="view({n})">{title(n)}</a><a onclick="drop({n})">删除</a><a onclick="ask({n})">处理</a></li>'
        for n in (1, 2)
    )
    code = VIEW + "function drop(n) { location = '/drop?' + n } function ask(n) { if (confirm('?')) drop(n) }"
    found = paths(Site().page(framed(f"<ul>{entries}</ul><script>{code}</script>")))
    assert {path for path in found if "?" in path} == {"/view.do?id=1", "/view.do?id=2"}


def entries(numbers):
    return [{"id": n, "title": title(n), "url": f"/a/{n}.html", "date": "2024-05-06"} for n in numbers]


def articles(found):
    return sorted(int(path[3:-5]) for path in found if path.startswith("/a/"))


DRAW = """function draw(all) { document.getElementById("list").innerHTML = all.map(
    (one) => '<li><a href="/a/' + one.id + '.html">' + one.title + "</a></li>").join("") }"""
IDS = json.dumps({"list": [{"id": n, "title": title(n)} for n in (1, 2, 3)]})
FULL = json.dumps({"data": {"list": entries((1, 2, 3))}})
XML = "".join(f"<doc><id>{n}</id><t>{title(n)}</t><u>/a/{n}.html</u></doc>" for n in (1, 2, 3))
LOADERS = {
    "fetch": ("(async () => draw((await (await fetch('d.json?t=' + Date.now())).json()).list))()", IDS),
    "getJSON": ("$.getJSON('d.json', function (r) { draw(r.list) })", IDS),
    "ajax": ("$.ajax({url: './d.json', async: false}).done(function (r) { draw(JSON.parse(r).list) })", IDS),
    "XMLHttpRequest": (
        """var x = new XMLHttpRequest(); x.open("GET", "d.json?" + Math.random()); x.onreadystatechange =
        function () { if (x.readyState == 4) draw(eval("(" + x.responseText + ")").list) }; x.send()""",
        IDS,
    ),
    "axios": ("window.onload = () => axios.get('d.json').then((r) => draw(r.data.list))", IDS),
    "Vue": ("new Vue({data: {}, mounted() { this.get() }, methods: {get() { axios.get('d.json') }}})", FULL),
    "template": ("$.get('d.json', function (r) { $('#list').html(template('row', r)) })", FULL),
    "markup": (
        "$.get('d.json', (r) => $('#list').append(r.data.html))",
        json.dumps({"data": {"html": rows((1, 2, 3))}}),
    ),
    "fragment": ("$('#list').load('d.json')", rows((1, 2, 3))),
    "XML": (
        """$.ajax({url: "d.json", dataType: "xml", success: (x) => draw($(x).find("doc").map(
        function () { return {id: $(this).find("id").text(), title: $(this).children("t").text()} }).get())})""",
        f"<docs>{XML}</docs>",
    ),
    "XML by its fields": (
        "$.get('d.json', unknown.draw)",
        f'<?xml version="1.0" encoding="GBK"?><docs>{XML}</docs>',
    ),
    "script": ("$.getScript('d.json', function () { draw(all.list) })", f"var all = {IDS}"),
    "inline": (f"const all = {IDS}; setTimeout(() => draw(all.list), 100)", None),
    "state": (f"window.__INITIAL_STATE__ = {FULL}", None),
}


@pytest.mark.parametrize("spelling", LOADERS)
def test_an_empty_list_is_filled(spelling):
    code, reply = LOADERS[spelling]
    site = Site({"/tzgg/d.json": reply})
    findings = site.page(listing(f"<script>{DRAW};$.get('/visitcount?id=1');{code}</script>", ()))
    assert articles(paths(findings)) == [1, 2, 3]
    assert title(2) in findings.page.listed
    assert site.fetched == (["/tzgg/d.json"] if reply else [])
    assert findings.trouble is None


def test_a_script_that_reads_its_own_element_asks_for_its_unit():
    unit = """var own = $("script:last"); $.ajax({url: own.attr("url"), data: JSON.parse(own.attr("queryData")),
        success: function (r) { own.after(r.data.html) }})"""
    site = Site(
        {"/s/unitbuild.js": unit, "/unit?id=7": json.dumps({"data": {"html": f"<ul>{rows((1, 2))}</ul>"}})}
    )
    markup = framed(
        """<script src="/s/unitbuild.js" url="/unit" queryData='{"id": 7}'></script><p></p><script>1</script>"""
    )
    assert articles(paths(site.page(markup))) == [1, 2]


def paged(total):
    def answer(path):
        digits = "".join(filter(str.isdigit, unquote(path).partition("size")[0]))
        number = int(digits or 1) // 3 + 1 if "offset" in path else int(digits or 1)
        listed = [{"id": n, "title": title(n)} for n in range(3 * number - 2, min(3 * number, 11) + 1)]
        return json.dumps({"list": listed} | total(number))

    return answer


NEXT = "<a id='n' href='javascript:;' onclick='load(++at)'>下一页</a>"
DATA_PAGERS = {
    "by its total": ("", "'/api?page=' + n + '&size=3'", lambda n: {"total": 11}),
    "by its pages": (
        "",
        "'/api?q=' + encodeURIComponent(JSON.stringify({pageNo: n}))",
        lambda n: {"totalPage": 4},
    ),
    "by its offset": ("", "'/api?offset=' + 3 * (n - 1)", lambda n: {"hasNext": n < 4}),
    "by its own word": ("", "'/d/1.json'", lambda n: {"next": f"{n + 1}.json" if n < 4 else None}),
    "by its pager": (NEXT, "'/api?k=' + n", lambda n: {}),
    "by its files": (NEXT, "n > 1 ? '/list_' + n + '.json' : '/list.json'", lambda n: {}),
}


@pytest.mark.parametrize("spelling", DATA_PAGERS)
def test_the_further_pages_of_data_are_drawn_by_the_page_and_end(spelling):
    pager, address, total = DATA_PAGERS[spelling]
    code = f"{DRAW}; var at = 1; function load(n) {{ $.getJSON({address}, (r) => draw(r.list)) }} load(1)"
    site = Site(paged(total))
    assert articles(site.whole_list(listing(f"{pager}<script>{code}</script>", ()))) == list(range(1, 12))
    assert len(set(site.fetched)) == 4


def test_a_list_whose_first_page_is_markup_loads_the_rest():
    code = f"{DRAW}; var at = 1; function load(n) {{ $.getJSON('/api?page=' + n, (r) => draw(r.list)) }}"
    found = Site(paged(lambda n: {})).whole_list(listing(f"{NEXT}<script>{code}</script>"))
    assert articles(found) == list(range(1, 12))


def test_data_that_states_no_more_is_not_counted_up():
    site = Site(paged(lambda n: {}))
    site.whole_list(listing(f"<script>{DRAW}; $.getJSON('/api?page=1', (r) => draw(r.list))</script>", ()))
    assert site.fetched == ["/api?page=1"]


def test_a_pager_that_only_redraws_is_turned_to_its_end():
    held = json.dumps([{"id": n, "title": title(n)} for n in range(1, 12)])
    code = (
        f"{DRAW}; var at = 1, all = {held}; function load(n) {{ draw(all.slice(3 * n - 3, 3 * n)) }} load(1)"
    )
    findings = Site().page(listing(f"{NEXT}<script>{code}</script>", ()))
    assert (articles(paths(findings)), findings.trouble) == (list(range(1, 12)), None)


def test_records_in_xml_are_read_with_their_next_group():
    records = "".join(f"<record><![CDATA[{rows([n])}]]></record>" for n in (1, 2))
    following = '<nextgroup><![CDATA[<a href="/proxy.jsp?page=1&webid=2"></a>]]></nextgroup>'
    store = f"<datastore><totalrecord>80</totalrecord>{{}}<recordset>{records}</recordset></datastore>"
    findings = Site().page(framed(f'<script type="text/xml">{store.format(following)}</script>'))
    assert (articles(paths(findings)), findings.next) == ([1, 2], f"{ORIGIN}/proxy.jsp?page=1&webid=2")
    findings = Site().page(framed(f'<script type="text/xml">{store.format("")}</script>'))
    assert (findings.pages, findings.trouble) == (40, "pager")


def posting(controls, numbers=(1, 2, 3)):
    state = '<input type="hidden" name="__VIEWSTATE" value="c3Q+"><input type="hidden" name="__EVENTTARGET">'
    search = '<input name="q" value="词"><input type="submit" name="find" value="搜索">'
    return listing(
        f'<form id="f" method="post" action="./l.aspx?c=1">{state}{search}{controls}</form>', numbers
    )


def post(label, target, argument=""):
    return f'<a href="javascript:__doPostBack(&#39;{target}&#39;,&#39;{argument}&#39;)">{label}</a>'


OPTIONS = 'javascript:WebForm_DoPostBackWithOptions(new WebForm_PostBackOptions("n", "", true, "", "", false, true))'
POSTBACKS = {
    "AspNetPager": (
        post("[2]", "P", 2) + post("&gt;", "P", 2),
        {"__EVENTTARGET": "P", "__EVENTARGUMENT": "2"},
    ),
    "GridView": ("1" + post(2, "G", "Page$2") + post(3, "G", "Page$3"), {"__EVENTARGUMENT": "Page$2"}),
    "DataGrid": ("1" + post(2, "G$ctl9$ctl01") + post(3, "G$ctl9$ctl02"), {"__EVENTTARGET": "G$ctl9$ctl01"}),
    "LinkButton": (post("退出", "out") + post("下一页", "lb") + post("尾页", "z"), {"__EVENTTARGET": "lb"}),
    "options": (f"<a href='{OPTIONS}'>下页</a>", {"__EVENTTARGET": "n"}),
    "button": ('<input type="submit" name="b" value="下一页">', {"b": "下一页", "__EVENTTARGET": ""}),
    "wrapped": (
        "<a onclick='go(2)'>下一页</a><script>function go(n) { f.__EVENTTARGET.value = 'p' + n; f.submit() }</script>",
        {"__EVENTTARGET": "p2"},
    ),
}


@pytest.mark.parametrize("spelling", POSTBACKS)
def test_a_postback_pager_is_sent_with_the_pages_state(spelling):
    controls, expected = POSTBACKS[spelling]
    findings = Site().page(posting(controls))
    sent = dict(parse_qsl(findings.turn.form, keep_blank_values=True))
    assert (expected | {"__VIEWSTATE": "c3Q+", "q": "词"}).items() <= sent.items()
    assert "find" not in sent
    assert urlsplit(findings.next).query == "c=1&__wb_method=POST&__page=2"


@pytest.mark.parametrize(
    "controls",
    [
        "".join(post(day, "Cal", 8765 + day) for day in range(1, 31)) + post("&gt;", "Cal", "V8797"),
        "".join(post(stars, "Stars", stars) for stars in range(1, 6)),
        post("下一步", "w") + post("删除", "G", "Delete$0") + post("2", "G", "Select$1"),
        '<input type="radio" name="a"><input type="submit" name="b" value="下一页">',
    ],
)
def test_no_other_control_is_posted_back(controls):
    assert Site().page(posting(controls)).turn is None


def test_postbacks_pass_the_dots_and_end_when_a_page_repeats():
    numbers = "".join(post(n, f"G$c{n}") for n in range(1, 10))
    turn = Turn(10, ORIGIN, action=f"{ORIGIN}/l.aspx", form="a=1")
    assert "dots" in Site().page(posting(f"{numbers} 10 {post('...', 'dots')}"), turn=turn).turn.form
    last = posting(post("下一页", "lb"))
    assert Site().page(last, turn=Site().page(last).turn).turn is None


WORDS = "今年本科招生计划已经公布，考生可在网上查询录取结果，欢迎符合条件的同学报考。" * 5 + "正文到此结束。"
STORY = {"title": "招生安排公布", "pubtime": "2024-05-06 09:00", "content": f"<p>{WORDS}</p>"}
BLOCKS = {
    "headline": "招生安排公布",
    "publishTime": 1714968000000,
    "body": [{"text": WORDS[:90]}, {"text": WORDS[90:]}],
}
STATES = {
    "global": f"<script>window.DATA = {json.dumps({'related': entries((1, 2)), 'story': STORY})}</script>",
    "constant": f"<script>const story = {json.dumps(BLOCKS)}</script>",
    "element": f'<script id="__NEXT_DATA__" type="application/json">{json.dumps({"props": STORY})}</script>',
    "function": f"<script>window.__NUXT__ = (function (a) {{ return {{data: [a]}} }})({json.dumps(STORY)})</script>",
    "text": f"<script>var s = JSON.parse({json.dumps(json.dumps(STORY))})</script>",
    "drawn": f"""<script>var ct = "1714968000", d = "{WORDS}";
        document.title = "招生安排公布"; root.innerHTML = "<h1>招生安排公布</h1><p>" + d + "</p>"</script>""",
    "fetched": "<script>fetch('/api/story?id=' + new URLSearchParams(location.search).get('id'))</script>",
}


@pytest.mark.parametrize("spelling", STATES)
def test_an_article_is_read_from_the_pages_state(spelling):
    markup = f'<html><title>东湖新闻</title><body><div id="root"></div>{STATES[spelling]}</body></html>'
    page = Site({"/api/story?id=5": json.dumps({"data": STORY})}).page(markup, "/a?id=5").page
    assert (page.title, page.published) == ("招生安排公布", "2024-05-06")
    assert page.text.endswith("正文到此结束。")


@pytest.mark.parametrize(
    ("code", "day"),
    [
        ('var ct = "1714928400"', "2024-05-06"),  # one in the morning in China
        ("var createTime = '2024-05-06 12:00'", "2024-05-06"),
        ('var o = {"publish_time": "2024/5/6", "create_time": "2024/5/1"}', "2024-05-06"),
        ('var a = [{pubDate: "2024-05-06"}, {pubDate: "2024-05-07"}], now = "2024-05-08"', None),
    ],
)
def test_an_article_is_dated_by_its_variables(code, day):
    assert Site().page(framed(f"<p>{WORDS * 2}</p><script>{code}</script>")).page.published == day


@pytest.mark.parametrize(
    "player",
    [
        '<script>showVsbpdfIframe("/f/get?id=1&e=.pdf", "100%")</script>',
        '<script>var name = "/f/get?id=1&e="; PDFObject.embed(name + ".pdf", "#box")</script>',
        "<script>document.write('<embed src=\"/f/get?id=' + 1 + '&e=.pdf\">')</script>",
        '<iframe src="/pdfjs/web/viewer.html?file=%2Ff%2Fget%3Fid%3D1%26e%3D.pdf"></iframe>',
    ],
)
def test_the_file_behind_a_player_is_found(player):
    assert "/f/get?id=1&e=.pdf" in paths(Site().page(framed(player)))


@pytest.mark.parametrize(
    "code",
    [
        "document.writeln('<ul><li><a href=\\'/zs/\\'>招生信息</a></li></ul>')",
        "[['招生信息', 'zs']].forEach((m) => document.write('<a href=/' + m[1] + '/>' + m[0] + '</a>'))",
        "$(function () { $('body').prepend($('<a>', {href: '/zs/', text: '招生信息'})) })",
        "document.write('<script src=\"/inc/2.js\"><\\/script>')",
    ],
)
def test_a_menu_is_read_from_a_script_file(code):
    site = Site({"/inc/1.js": code, "/inc/2.js": "document.write('<a href=\"/zs/\">招生信息</a>')"})
    others = '<script src="http://ads.test/1.js"></script><script src="/inc/tongji.js"></script>'
    assert "/zs/" in paths(
        site.page(framed(f'<script src="/inc/1.js"></script>{others}<p>{WORDS}</p>', menu=""))
    )
    assert set(site.fetched) <= {"/inc/1.js", "/inc/2.js"}


@pytest.mark.parametrize(
    "markup",
    [
        listing('<a href="index_1.html">下一页</a><script>createPageHTML(9, 0)</script>'),
        listing('<span class="p_no_d">1</span><span class="p_next_d">下页</span>'),
        listing('<a href="javascript:;">下一页</a> 页码 <em>1</em>/<em>1</em>'),
        listing("<script>PageCounterDWR.getVisittime('1', '2'); document.body.setHomePage('/')</script>"),
        listing('<div class="page"><script>createPageHTML(1, 0, "index", "html")</script></div>'),
        framed('<ul class="wp_listcolumn list-paddingleft-2"></ul><div class="list-bg"></div>'),
        framed(f"<p>{WORDS * 2}</p><ul id='list'></ul><script>$.get('/related')</script>"),
        framed(
            f"<p>{WORDS * 2}</p>"
            + "".join(f"<a onclick='sendto({n})'>分享到朋友圈和微博</a>" for n in (1, 2))
        ),
    ],
    ids=map(str, range(8)),
)
def test_an_ordinary_page_shows_no_need(markup):
    body = Body(
        ORIGIN + "/", markup.replace("</head>", '<script src="/js/common.js"></script></head>').encode()
    )
    assert not signs_of(Reader().read(body), body.data).needs


def test_a_list_that_only_a_bundle_fills_is_a_trouble_and_the_bundle_is_not_fetched():
    site = Site()
    findings = site.page(listing('<script src="/js/app.3f2a9c1d.js"></script>', ()))
    assert (findings.trouble, findings.is_empty, site.fetched) == ("empty", True, [])
