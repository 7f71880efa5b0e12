// The links that a job will fetch next, and why.

import { h } from "../dom.js";
import { count, score } from "../format.js";
import { t } from "../language.js";
import { address, chips, empty, pageHref, table } from "../parts.js";

const LIMIT = 30;
const REASONS_SHOWN = 3;

export function frontier(live) {
  const list = h("div.stack");
  const link = ({ url, anchor, via }) => [
    h("h3", h("a", { href: pageHref(live.name, url) }, anchor || t(`via.${via}`))),
    address(url),
  ];
  const why = ({ priority, reasons }) =>
    chips(reasons.slice(0, REASONS_SHOWN)) ||
    h("span.small.soft", t(priority == null ? "goesFirst" : "noReasons"));
  const columns = [
    [t("link"), link],
    [t("priority"), ({ priority }) => (priority == null ? "–" : score(priority)), true],
    [t("atDepth"), ({ depth }) => String(depth), true],
    [t("why"), why],
  ];
  live.follow(list, "frontier", { limit: LIMIT }, ({ total, links }) => {
    const retrying = live.latest?.retrying > 0 && h("p.notice", t("retrying", count(live.latest.retrying)));
    if (!links.length) return retrying || empty("noLinks");
    const about = h("p.soft", t("frontier.text", count(links.length), count(total)));
    return [about, table(links, ({ url }) => url, columns), retrying];
  });
  return list;
}
