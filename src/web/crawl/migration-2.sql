-- From format 1 to format 2. It only adds tables, so that a read-only store can hold them in the `temp` schema.

-- The values of `tag` are those of `UrlTag`.
CREATE TABLE {schema}.url_tags (
    tag TEXT NOT NULL,
    id  INTEGER NOT NULL,
    PRIMARY KEY (tag, id)
) WITHOUT ROWID;

-- The sitemaps of each crawl, in the order of discovery. They supersede crawls.has_read_sitemaps.
CREATE TABLE {schema}.sitemaps (
    crawl        INTEGER NOT NULL,
    url          TEXT NOT NULL,
    -- Whether the site did not name it, so that its absence means nothing.
    is_guess     INTEGER NOT NULL,
    -- pending, read or unread
    state        TEXT NOT NULL DEFAULT 'pending',
    -- How many of its entries have been read.
    entry_offset INTEGER NOT NULL DEFAULT 0,
    UNIQUE (crawl, url)
);

-- Format 1 recorded these facts only as the following texts.
INSERT INTO url_tags
SELECT tag, id FROM (
    SELECT id, CASE
        WHEN reason = 'it is on another site' THEN 'other_site'
        WHEN reason LIKE 'it is outside the folder %' THEN 'outside_directory'
        WHEN reason = 'robots.txt disallows it' THEN 'disallowed'
        WHEN reason = 'it is an image, script, media file or archive' THEN 'asset'
        WHEN reason = 'it does not match the glob' THEN 'glob_mismatch'
        WHEN reason = 'it is deeper than max_depth' THEN 'too_deep'
        WHEN reason = 'its path was met with more than 50 different queries' THEN 'query_limit'
        WHEN status IS NULL THEN 'unverified'
        WHEN same_as IS NULL AND (reason LIKE '%larger than%' OR reason LIKE '%more than%'
            OR reason LIKE 'the time limit%' OR reason LIKE 'my own%') THEN 'unreadable'
    END AS tag
    FROM urls WHERE outcome = 'skipped'
) WHERE tag NOT NULL;

INSERT INTO url_tags SELECT 'needs_javascript', id FROM contents WHERE needs_javascript;
INSERT INTO url_tags SELECT 'partly_read', id FROM contents WHERE omission NOT NULL;
INSERT INTO url_tags SELECT 'sitemap_limit', number << 32 FROM crawls WHERE problem LIKE 'The site names a sitemap%';
INSERT INTO url_tags SELECT 'discarded_links', number << 32 FROM crawls WHERE problem LIKE 'I met % URLs%';
