// A job's figures, charts, status codes and reasons for dropping.

import { charts } from "../charts.js";
import { h, update } from "../dom.js";
import { count, moment, percent, size } from "../format.js";
import { sentence, t } from "../language.js";
import { bars, card, facts } from "../parts.js";
import { gaps } from "./gaps.js";

const CHART_SECONDS = 2;

export function overview(live) {
  const [top, trouble, tallies] = [h("div.card.stack.tight"), h("div"), h("div.columns")];
  const course = charts(live.signal);
  live.follow(trouble, "history", {}, course.show, CHART_SECONDS);
  live.watch((job) => {
    const checkpoint = job.checkpoints.length > 0 && t("checkpoint.last", moment(job.checkpoints.at(-1)));
    const retries = job.retrying > 0 && t("retrying", count(job.retrying));
    const lines = [job.outlook && sentence(job.outlook), retries, checkpoint].filter(Boolean);
    update(top, figures(job), lines.length > 0 && facts(...lines));
    update(
      tallies,
      tally("statuses", job.statuses, (code) => `HTTP ${code}`),
      tally("dropped", job.dropped, (rule) => t(`rule.${rule}`)),
      tally("unfetched", job.unfetched, (rule) => t(`rule.${rule}`)),
    );
  });
  return h("div.stack", top, gaps(live), trouble, course.element, tallies);
}

function figures(job) {
  const values = {
    fetched: count(job.fetched),
    kept: count(job.kept),
    harvest: percent(job.harvest),
    queued: count(job.queued),
    speed: job.rate == null ? "–" : t("perSecond", count(job.rate)),
    downloaded: size(job.bytes),
  };
  return h(
    "dl.figures",
    Object.entries(values).map(([name, value]) => h("div", h("dt", t(name)), h("dd", value))),
  );
}

function tally(name, counts, label) {
  const pairs = Object.entries(counts).map(([key, value]) => [label(key), value]);
  pairs.sort((one, other) => other[1] - one[1]);
  return card(t(name), pairs.length ? bars(pairs) : h("p.soft.small", t("noneYet")));
}
