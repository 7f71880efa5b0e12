// One job, kept up to date for as long as a view shows it.

import { get, jobPath, poll, post } from "./api.js";
import { update } from "./dom.js";
import { failure } from "./parts.js";

const LIVE_SECONDS = 1;
const LIST_SECONDS = 3;
const RESTING_SECONDS = 10;

let lastSeen; // so that the frame does not blink between a job's tabs

export class LiveJob {
  #watchers = [];
  #followers = [];
  #refresh;

  constructor(name, signal, fail) {
    Object.assign(this, { name, signal, latest: lastSeen?.name === name ? lastSeen : undefined });
    const pace = () => (this.latest?.alive ? LIVE_SECONDS : LIST_SECONDS);
    const load = () => get(jobPath(name));
    this.#refresh = poll(signal, pace, load, (job) => this.#take(job), fail);
  }

  /** Call `watcher` with each state of the job, and the one before it. */
  watch(watcher) {
    this.#watchers.push(watcher);
    if (this.latest) watcher(this.latest);
  }

  /** Keep `element` showing what `render` makes of one of the job's routes. `query` may be a function. */
  follow(element, route, query, render, seconds = LIST_SECONDS, fail = failure) {
    const load = () => get(jobPath(this.name, route), typeof query === "function" ? query() : query);
    const pace = () => (this.latest?.alive === false ? RESTING_SECONDS : seconds);
    const show = (data) => update(element, render(data));
    const refresh = poll(this.signal, pace, load, show, (error) => update(element, fail(error)));
    this.#followers.push(refresh);
    return refresh;
  }

  async order(kind, fields = {}) {
    const job = await post(jobPath(this.name, "orders"), { kind, ...fields });
    await this.#refresh();
    await this.#refreshFollowers();
    return job;
  }

  /** Whether a host is blocked once the waiting orders are carried out, and whether one waits. */
  blocking(host) {
    const waiting = this.latest?.pending.findLast((each) => each.host === host);
    const now = this.latest?.blocked.includes(host) ?? false;
    const blocked = waiting ? waiting.kind === "block" : now;
    return { blocked, waits: blocked !== now };
  }

  async start(recrawl) {
    this.starting = true;
    this.#take(this.latest);
    try {
      await post(jobPath(this.name, "start"), { recrawl });
    } finally {
      this.starting = false;
      this.#refresh();
    }
  }

  #take(job) {
    const before = this.latest;
    this.latest = lastSeen = job;
    for (const watcher of this.#watchers) watcher(job, before);
    if (job.state !== before?.state || job.pending.length !== before.pending.length) this.#refreshFollowers();
  }

  #refreshFollowers() {
    return Promise.all(this.#followers.map((refresh) => refresh()));
  }
}
