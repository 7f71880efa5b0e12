// Talks to the console's JSON API, and keeps a view up to date while it is shown.

export const events = new EventTarget(); // "online", "offline" and "locked"

export class ApiError extends Error {
  constructor(status, { error, field }) {
    super(error);
    Object.assign(this, { status, field });
  }
}

export function query(values) {
  const pairs = Object.entries(values).filter(([, value]) => value != null && value !== "");
  return pairs.length ? `?${new URLSearchParams(pairs)}` : "";
}

export const jobPath = (job, rest = "") => `jobs/${encodeURIComponent(job)}${rest && `/${rest}`}`;

export const get = (path, values = {}) => send(path + query(values), {});

export function post(path, body) {
  const headers = { "Content-Type": "application/json" };
  return send(path, { method: "POST", headers, body: JSON.stringify(body) });
}

async function send(path, options) {
  let response;
  try {
    response = await fetch(`api/${path}`, options);
  } catch {
    events.dispatchEvent(new Event("offline"));
    throw new ApiError(0, { error: "the console does not answer" });
  }
  events.dispatchEvent(new Event("online"));
  const body = await response.json().catch(() => ({ error: `HTTP ${response.status}` }));
  if (response.ok) return body;
  if (response.status === 401 && path !== "session") events.dispatchEvent(new Event("locked"));
  throw new ApiError(response.status, body);
}

/**
 * Show what `load` gives, now and every `seconds()`, until `signal` aborts. A hidden tab asks for nothing.
 * Returns a function that refreshes at once.
 */
export function poll(signal, seconds, load, show, fail) {
  let timer;
  let latest = 0;
  async function refresh() {
    clearTimeout(timer);
    const turn = ++latest;
    const [data, error] = await load().then(
      (value) => [value],
      (cause) => [null, cause],
    );
    if (signal.aborted || turn !== latest) return;
    if (!error) show(data);
    else if (error.status) fail(error); // Without an answer the last figures stay, under a banner.
    timer = setTimeout(() => document.hidden || refresh(), seconds() * 1000);
  }
  document.addEventListener("visibilitychange", () => document.hidden || refresh(), { signal });
  signal.addEventListener("abort", () => clearTimeout(timer));
  refresh();
  return refresh;
}
