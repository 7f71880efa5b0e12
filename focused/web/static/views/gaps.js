// What a job has not reached, or why it has kept nothing, with what would help.

import { h, update } from "../dom.js";
import { count, readable } from "../format.js";
import { said, sentence, t } from "../language.js";
import { address, card, jobHref, pageHref } from "../parts.js";

const SECONDS = 10;
const CAUSES_SHOWN = 3;
const ADVISED = ["off-topic", "kind", "too-old", "domain", "depth", "tunnel", "robots", "status", "no-text"];

export function gaps(live) {
  const [now, found] = [h("div.stack"), h("div.stack")];
  live.watch((job) => {
    const hosts = job.turned_away.join(t("comma"));
    update(
      now,
      hosts && h("p.notice.warn", t("turnedAway", hosts), " ", t("turnedAway.advice")),
      !job.alive && !job.kept && nothing(job),
    );
  });
  const link = (url, text) => h("a", { href: pageHref(live.name, url) }, text || readable(url));
  const seed = ({ url, rule, detail }) => [link(url), h("p.small", sentence(detail) || t(`rule.${rule}`))];
  const host = ({ host, trouble }) => [h("b", host), h("p.small", t("host.aside", said(trouble)))];
  const list = ({ url, title, pages, reached, reason, advice }) => [
    link(url, title),
    title && address(url),
    h(
      "p.small",
      pages && reached ? t("list.extent", count(pages), count(reached)) : "",
      t("sentence", sentence(reason)),
    ),
    h("p.small", h("b", said(advice))),
  ];
  const render = (it) => [
    section(t("gaps.seeds"), it.seeds, seed),
    section(t("gaps.hosts"), it.hosts, host),
    section(t("gaps.lists", count(it.total_lists)), it.lists, list),
  ];
  live.follow(found, "gaps", {}, render, SECONDS);
  return [now, found];
}

function section(title, rows, row) {
  const items = rows.map((each) => h("li.excerpt", row(each)));
  return rows.length > 0 && card(title, h("ul.stack.scrolls", { tabindex: 0 }, items));
}

function nothing({ name, dropped, unfetched }) {
  const largest = (counts) => Object.entries(counts).sort((one, other) => other[1] - one[1]);
  const causes = [...largest(dropped), ...largest(unfetched)].slice(0, CAUSES_SHOWN);
  const cause = ([rule, times]) =>
    h(
      "li",
      h("b", t("cause", t(`rule.${rule}`), count(times))),
      ADVISED.includes(rule) && ` ${t(`advice.${rule}`)}`,
    );
  return card(
    t("nothing"),
    causes.length ? h("ul.stack.tight", causes.map(cause)) : h("p", t("nothing.read")),
    h(
      "div.row",
      h("a.button", { href: jobHref(name, "pages", { order: "dropped" }) }, t("nothing.dropped")),
      h("a.button", { href: jobHref(name, "steer") }, t("nothing.steer")),
    ),
  );
}
