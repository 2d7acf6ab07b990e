-- Format 1 of the crawl store. A new store is created in this format and then migrated.

CREATE TABLE crawls (
    number    INTEGER PRIMARY KEY AUTOINCREMENT,
    id        TEXT NOT NULL UNIQUE,
    url       TEXT NOT NULL,
    -- Where the start URL led. Its host and directory bound the crawl.
    scope     TEXT,
    glob      TEXT,
    max_depth INTEGER NOT NULL,
    -- Page requests granted and made.
    budget    INTEGER NOT NULL,
    requests  INTEGER NOT NULL DEFAULT 0,
    has_read_sitemaps INTEGER NOT NULL DEFAULT 0,
    state     TEXT NOT NULL,
    problem   TEXT,
    started   INTEGER NOT NULL,
    fetched   INTEGER NOT NULL DEFAULT 0,
    failed    INTEGER NOT NULL DEFAULT 0,
    skipped   INTEGER NOT NULL DEFAULT 0,
    pending   INTEGER NOT NULL DEFAULT 0
);

-- Every discovered URL. The high 32 bits of the id are the crawl's number, so a crawl is a range of ids in each table.
CREATE TABLE urls (
    id      INTEGER PRIMARY KEY,
    url     TEXT NOT NULL,
    depth   INTEGER NOT NULL,
    -- pending, ok, broken, skipped or moved
    outcome TEXT NOT NULL,
    status  INTEGER,
    title   TEXT,
    reason  TEXT,
    -- The URL that this one redirects to, or repeats.
    same_as INTEGER,
    digest  BLOB
);

CREATE TABLE contents (
    id               INTEGER PRIMARY KEY,
    needs_javascript INTEGER NOT NULL,
    omission         TEXT,
    markdown         TEXT NOT NULL
);

-- The first few pages that link to each URL.
CREATE TABLE links (
    target INTEGER NOT NULL,
    source INTEGER NOT NULL,
    PRIMARY KEY (target, source)
) WITHOUT ROWID;

CREATE VIRTUAL TABLE search USING fts5(
    title, body, content = '', contentless_delete = 1, tokenize = 'porter unicode61 remove_diacritics 2'
);
