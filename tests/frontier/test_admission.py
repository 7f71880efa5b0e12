from dataclasses import replace

from focused.config.options import Options, ScrapyOptions
from focused.frontier.admission import Admission, hop
from focused.records import Refusal, Via
from focused.store.links import Entry, State


class NoNews:
    def refusal(self, url, host, depth):
        return Refusal("news", host) if "/news" in url else None


def fate(admission, path="/", **fields):
    entry = admission.admit(Entry(1, f"http://a.test{path}", "a.test", 1)._replace(**fields))
    return entry.state, entry.rule


def admission(*limits, **options):
    return Admission(limits, replace(Options(), **options), ScrapyOptions())


def test_only_the_limits_that_it_is_given_refuse():
    assert fate(admission(NoNews()), "/news") == (State.REFUSED, "news")
    assert fate(admission(), "/news") == fate(admission(NoNews())) == (State.QUEUED, "")


def test_a_change_of_limits_changes_the_fingerprint_of_refusals_alone():
    before, after = admission(NoNews()).fingerprints([]), admission().fingerprints([])
    assert before[0] != after[0] and before[1] == after[1]


def test_the_tunnel_holds_links_unless_every_page_is_wanted():
    assert fate(admission(tunnel=2), tunnel=2) == (State.QUEUED, "")
    assert fate(admission(tunnel=2), tunnel=3) == (State.HELD, "tunnel")
    assert fate(admission(tunnel=2, threshold=0), tunnel=3) == (State.QUEUED, "")


def test_a_chain_of_redirects_ends():
    assert fate(admission(), hops="L" + "R" * 20) == (State.QUEUED, "")
    assert fate(admission(), hops="L" + "R" * 21) == (State.REFUSED, "redirects")


def test_a_long_hop_path_counts_its_early_steps():
    hops = ""
    for _ in range(52):
        hops = hop(hops, Via.LINK)
    assert hop(hops, Via.REDIRECT) == "3+" + "L" * 49 + "R"
