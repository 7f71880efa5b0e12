import re

from tests.support import bare
from tests.support.documents import pdf
from tests.support.pages import on, page, prose
from tests.support.process import ROOT
from tests.support.web import Reply

RECIPE, ADDRESSES = re.findall(
    r"```(?:toml|csv)\n(.*?)```", (ROOT / "docs/regions.md").read_text("utf-8"), re.S
)


def footed(markup, footer):
    return markup.replace("</body>", f"<footer>版权所有 {footer}</footer></body>")


def test_the_recipe_limits_hosts_by_address_and_pages_by_what_they_say(web, job):
    # The example's ranges move to loopback, where 127.0.0.1 is in neither.
    addresses = ADDRESSES.replace("10.2.0.0,10.2.255.255", "127.0.0.2,127.0.0.2").replace("10.1.", "127.1.")
    (job.root / "addresses.csv").write_bytes(addresses.encode("gbk"))
    local = web.serve({"/local": footed(on("local"), "<a>粤ICP备05008888号</a>")}, host="gd.uni.test")
    capital = web.serve(host="bj.uni.test")
    capital.pages |= {
        "/capital": Reply(
            footed(on("capital", ["/about-us", "/file.pdf", "/deeper"]), "京ICP备1号").encode("gbk"),
            headers={"Content-Type": "text/html"},
        ),
        "/about-us": footed(page("在杭州的招生安排", prose("about")), "京ICP备1号"),
        "/file.pdf": Reply(pdf(prose("file")), headers={"Content-Type": "application/pdf"}),
        "/deeper": on("deeper", ["/too-deep"]),
    }
    with bare.forbidden() as port:
        links = [local.url("/local"), capital.url("/capital"), "/wuhan", f"http://far.uni.test:{port}/far"]
        site = web.serve({"/": on("home", links), "/wuhan": page("武汉招生录取", prose("wuhan"))})
        job.crawl(
            site.url(),
            topic=RECIPE,
            FOCUSED_TUNNEL=1,
            FOCUSED_HOSTS=web.hosts | {"far.uni.test": "127.0.0.2"},
        )

    fates = job.fates()
    assert set(job.kept) == {"/", "/local", "/about-us"}
    assert {fates[path] for path in ("/capital", "/file.pdf", "/wuhan", "/deeper")} == {("done", "region")}
    assert fates["/far"] == ("refused", "region")


def test_a_refused_host_is_tried_again_once_the_list_has_it(web, job):
    site, listed = web.serve({"/": on("home")}), job.root / "blocks.txt"
    listed.write_text("10.0.0.0/8\n")
    job.crawl(site.url(), FOCUSED_REGION_ADDRESSES=listed, ok=False)
    assert job.fates() == {"/": ("refused", "region")} and not web.log
    listed.write_text("10.0.0.0/8\n127.0.0.0/8  # 本机\n", encoding="utf-8")
    assert set(job.crawl(FOCUSED_REGION_ADDRESSES=listed).kept) == {"/"}


def test_an_unknown_region_ends_the_crawl_with_a_suggestion(web, job):
    job.crawl(web.serve().url(), FOCUSED_REGIONS="淅江", ok=False)
    assert job.run.code and not web.log
    assert re.search("FOCUSED_REGIONS: '淅江' is no province or city; did you mean .*浙江", job.run.last_line)
