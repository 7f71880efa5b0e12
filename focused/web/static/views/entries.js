// A stored page in a list, and the buttons that mark it.

import { h } from "../dom.js";
import { score } from "../format.js";
import { t } from "../language.js";
import { action, address, chips, facts, outcomeBadge, pageHref } from "../parts.js";

const REASONS_SHOWN = 6;

export const titleOf = (page) => page.title || page.filename || t("untitled");

export function markButtons(url, mark, give) {
  const button = (relevant) =>
    action("button.slim", t(relevant ? "relevant" : "irrelevant"), () => give(url, relevant), {
      "aria-pressed": String(mark?.relevant === relevant),
    });
  return h("div.row", { role: "group", "aria-label": t("mark") }, button(true), button(false));
}

export function entries(job, pages, give, excerpt = "p.excerpt.clamped") {
  const entry = (page) =>
    h(
      "li.entry",
      { "data-key": page.url },
      h(
        "div.stack.tight",
        h("h3", h("a", { href: pageHref(job, page.url) }, titleOf(page))),
        address(page.url),
        h(excerpt, page.excerpt),
        h(
          "div.row",
          outcomeBadge(page.outcome),
          facts(
            t("relevance.is", score(page.relevance)),
            page.published,
            page.mark?.pending && t("mark.pending"),
          ),
          chips(page.reasons.slice(0, REASONS_SHOWN)),
        ),
      ),
      markButtons(page.url, page.mark, give),
    );
  return h("ul.card.flush.entries", pages.map(entry));
}
