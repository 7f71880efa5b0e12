import shutil

from focused.reports.overview import duration, size
from tests.support.pages import off, on
from tests.support.process import scrapy
from tests.support.web import Reply, redirect

NAMES = ("crawl", "seeds", "hosts", "mimetype", "responsecode", "processors")


def reports(job):
    return {name: (job.path / f"reports/{name}-report.txt").read_text("utf-8").splitlines() for name in NAMES}


def test_a_run_ends_with_six_reports_which_the_command_writes_again(job):
    pages = {"/home": on("/", ["/a", "/b", "/gone", "/private"]), "/a": on("a"), "/b": off("b")}
    others = {"/robots.txt": "User-agent: *\nDisallow: /private\n", "/": redirect("/home")}
    site = job.web.serve(pages | others | {"/gone": Reply("gone", 404, {"Content-Type": "text/plain"})})
    job.crawl(site.url(), "http://dead.test/")
    html, written = sum(len(page.encode()) for page in pages.values()), reports(job)

    assert written["seeds"][1:] == [
        "-1 NOTCRAWLED http://dead.test/",
        f"302 CRAWLED {site.url()} {site.url('/home')}",
    ]
    assert written["hosts"][1:] == [
        f"5 {html + 4} www.uni.test 1 0 2 0 -",
        "0 0 dead.test 0 1 0 0 unknown host name",
    ]
    assert written["mimetype"][1:] == [f"4 {html} text/html", "1 4 text/plain"]
    assert written["responsecode"][1:] == ["3 200", "1 302", "1 404"]
    assert set(written["crawl"]) >= {
        "Crawl Status: Finished",
        "Total Seeds Crawled: 1",
        "Total Seeds not Crawled: 1",
        "URIs Crawled successfully: 5",
        "URIs Disregarded: 1",
        "Hosts Set Aside: 1",
        "Harvest Rate: 40.0%",
    }
    assert {"  kept: 2", "  off-topic (below the threshold): 1", "  archives: 1"} <= set(
        written["processors"]
    )

    shutil.rmtree(job.path / "reports")
    run = job.command("report", "hosts")
    assert run.code == 0 and run.output.splitlines()[:3] == written["hosts"] and reports(job) == written


def test_a_running_job_is_reported_on_and_unwritable_reports_harm_nothing(job):
    runs = []

    def last_page(hit):
        runs.append(job.command("report"))
        shutil.rmtree(job.path / "reports")
        (job.path / "reports").write_text("in the way")
        return on("a")

    job.crawl(job.web.serve({"/": on("/", ["/a"]), "/a": last_page}).url(), DOWNLOAD_TIMEOUT=100)
    assert runs[0].code == 0
    assert {"Crawl Status: Running", "Pages Kept: 1", "URIs Queued: 1"} <= set(runs[0].output.splitlines())
    assert len(job.items) == 2 and "The reports were not written" in job.run.output
    run = job.command("report")
    assert run.code == 1 and "Pages Kept: 2" in run.output and "cannot be written" in run.last_line


def test_a_folder_without_a_job_is_refused(tmp_path):
    run = scrapy("report", tmp_path)
    assert run.code == 1 and "there is no job here" in run.last_line and not list(tmp_path.iterdir())


def test_times_and_sizes_are_readable():
    assert [duration(each) for each in (0, 5618.651, 86400)] == ["0ms", "1h33m38s651ms", "1d0h0m0s0ms"]
    assert [size(each) for each in (0, 1023, 23865329)] == ["0 B", "1023 B", "22.8 MiB"]


def test_a_seed_without_a_scheme_counts_as_crawled_when_http_answers(job):
    site = job.web.serve({"/": on("/")})
    written = reports(job.crawl(site.url().removeprefix("http://")))
    assert written["seeds"][1:] == [f"200 CRAWLED {site.url().replace('http', 'https', 1)} {site.url()}"]
    assert "Total Seeds not Crawled: 0" in written["crawl"]
