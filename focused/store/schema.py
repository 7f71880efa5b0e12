"""The tables. `MIGRATIONS[n]` takes a store from format n to format n + 1; never edit a released one."""

_FORMAT_1 = """
CREATE TABLE links (
    id INTEGER PRIMARY KEY,
    key BIGINT NOT NULL UNIQUE,
    url TEXT NOT NULL,
    host TEXT NOT NULL,
    depth INTEGER NOT NULL,
    priority DOUBLE PRECISION NOT NULL,
    evidence BLOB NOT NULL,
    source BIGINT,
    state INTEGER NOT NULL,
    rule TEXT NOT NULL,
    tunnel INTEGER NOT NULL,
    visited INTEGER NOT NULL,
    via TEXT NOT NULL,
    detail TEXT NOT NULL,
    trap BIGINT,
    hops TEXT NOT NULL,
    seed BIGINT NOT NULL,
    moved_from BIGINT,
    anchor TEXT NOT NULL,
    label TEXT NOT NULL,
    context TEXT NOT NULL,
    region TEXT NOT NULL
);
CREATE INDEX links_by_host ON links (host, priority DESC, id) WHERE state = 0;
CREATE INDEX links_by_priority ON links (priority DESC, id) WHERE state = 0;
CREATE INDEX links_aside ON links (state, trap) WHERE state > 2;

CREATE TABLE visits (
    id INTEGER PRIMARY KEY,
    key BIGINT NOT NULL UNIQUE,
    relevance DOUBLE PRECISION NOT NULL,
    step INTEGER NOT NULL,
    leads_on INTEGER NOT NULL,
    template BIGINT,
    digest BLOB NOT NULL,
    etag TEXT NOT NULL,
    modified TEXT NOT NULL,
    checked DOUBLE PRECISION NOT NULL,
    pace DOUBLE PRECISION NOT NULL,
    due DOUBLE PRECISION,
    targets BLOB NOT NULL
);
CREATE INDEX visits_by_due ON visits (due) WHERE due IS NOT NULL;

CREATE TABLE templates (key BIGINT PRIMARY KEY, repeats INTEGER NOT NULL, digest BLOB NOT NULL) WITHOUT ROWID;

CREATE TABLE pages (
    serial INTEGER PRIMARY KEY AUTOINCREMENT,
    key BIGINT NOT NULL UNIQUE,
    outcome TEXT NOT NULL,
    relevance DOUBLE PRECISION NOT NULL,
    fetched DOUBLE PRECISION NOT NULL,
    signature BLOB,
    reasons TEXT NOT NULL,
    page TEXT NOT NULL
);
CREATE INDEX pages_by_relevance ON pages (outcome, relevance DESC, serial);

CREATE TABLE bands (band BIGINT NOT NULL, key BIGINT NOT NULL, PRIMARY KEY (band, key)) WITHOUT ROWID;

CREATE TABLE copies (
    original BIGINT NOT NULL, key BIGINT NOT NULL, PRIMARY KEY (original, key)
) WITHOUT ROWID;

CREATE TABLE hosts (
    host TEXT PRIMARY KEY,
    fetched BIGINT NOT NULL DEFAULT 0,
    kept BIGINT NOT NULL DEFAULT 0,
    bytes BIGINT NOT NULL DEFAULT 0,
    not_before DOUBLE PRECISION NOT NULL DEFAULT 0,
    trouble TEXT NOT NULL DEFAULT '',
    worker TEXT NOT NULL DEFAULT '',
    claimed_until DOUBLE PRECISION NOT NULL DEFAULT 0
) WITHOUT ROWID;

CREATE TABLE journal (
    id INTEGER PRIMARY KEY,
    time DOUBLE PRECISION NOT NULL,
    key BIGINT NOT NULL,
    outcome TEXT NOT NULL,
    status INTEGER NOT NULL,
    size BIGINT NOT NULL,
    content_type TEXT NOT NULL,
    seconds DOUBLE PRECISION NOT NULL
);

CREATE TABLE tallies (
    name TEXT NOT NULL, worker TEXT NOT NULL, count BIGINT NOT NULL, PRIMARY KEY (name, worker)
) WITHOUT ROWID;
CREATE TABLE notes (name TEXT PRIMARY KEY, value BLOB NOT NULL);
CREATE TABLE orders (id INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT NOT NULL, value TEXT NOT NULL)
"""

# It only adds tables, so a read-only job of format 1 opens with empty temporary ones in their place.
_FORMAT_2 = """
CREATE TABLE changes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    key BIGINT NOT NULL,
    time DOUBLE PRECISION NOT NULL,
    change TEXT NOT NULL,
    title TEXT NOT NULL,
    reason TEXT NOT NULL,
    earlier DOUBLE PRECISION,
    recrawl INTEGER NOT NULL
);
CREATE INDEX changes_by_key ON changes (key, id);

CREATE TABLE versions (
    key BIGINT NOT NULL,
    fetched DOUBLE PRECISION NOT NULL,
    outcome TEXT NOT NULL,
    page TEXT NOT NULL,
    PRIMARY KEY (key, fetched)
);

CREATE TABLE attachments (
    file BIGINT NOT NULL, notice BIGINT NOT NULL, name TEXT NOT NULL, PRIMARY KEY (file, notice)
) WITHOUT ROWID
"""

MIGRATIONS = (_FORMAT_1, _FORMAT_2)
FORMAT = len(MIGRATIONS)
