// The list of jobs.

import { get, poll } from "../api.js";
import { h, update } from "../dom.js";
import { count, moment, percent } from "../format.js";
import { t } from "../language.js";
import { empty, facts, failure, jobHref, stateBadge, stateOf, table } from "../parts.js";

const SECONDS = 3;
const WORDS_SHOWN = 5;

export function jobs({ signal }) {
  const list = h("div");
  const start = () => h("a.button.primary", { href: "#/new" }, t("newCrawl"));
  const above = start();
  function show(data) {
    above.hidden = !data.jobs.length;
    update(list, data.jobs.length ? listed(data.jobs) : empty("noJobs", start()));
  }
  poll(
    signal,
    () => SECONDS,
    () => get("jobs"),
    show,
    (error) => update(list, failure(error)),
  );
  return h("div.stack", h("div.row.apart", h("h1", t("jobs")), above), list);
}

function listed(rows) {
  const name = (job) => [
    h("h2", h("a", { href: jobHref(job.name) }, job.name)),
    facts(
      ...Object.keys(job.words)
        .filter((word) => job.words[word] > 0)
        .slice(0, WORDS_SHOWN),
    ),
  ];
  return table(rows, (job) => job.name, [
    [t("job"), name],
    [t("state"), (job) => stateBadge(stateOf(job))],
    [t("fetched"), (job) => count(job.fetched), true],
    [t("kept"), (job) => count(job.kept), true],
    [t("harvest"), (job) => percent(job.harvest), true],
    [t("queued"), (job) => count(job.queued), true],
    [t("created"), (job) => h("span.soft.small", moment(job.created)), true],
  ]);
}
