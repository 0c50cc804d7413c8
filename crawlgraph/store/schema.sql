-- The views `pages` and `links` are public. The tables behind them may change with the format.
-- The tables of items, such as `answers` and `documents`, are declared in fields.py.

-- What is known about the crawl as a whole, as JSON.
CREATE TABLE metadata (name TEXT PRIMARY KEY, value TEXT NOT NULL);

-- Every known URL, internal or not. The queued ones are the frontier.
CREATE TABLE urls (
    id INTEGER PRIMARY KEY,     -- 1, 2, 3 and so on, without gaps
    url TEXT NOT NULL UNIQUE,
    internal INTEGER NOT NULL,
    state TEXT NOT NULL,
    reason TEXT,
    detail TEXT,
    revisit TEXT,               -- why the answer is not final yet
    found_by INTEGER NOT NULL,  -- the bits of FoundBy
    -- The rest steers the crawl; the analysis works out depth for itself.
    depth INTEGER,              -- clicks on the best path known so far
    level INTEGER NOT NULL,     -- its place in the queue
    hops INTEGER NOT NULL,      -- redirects in a row that led here
    marks INTEGER NOT NULL,     -- the bits of Mark
    finder INTEGER,             -- the URL that led here, while no content has
    waits INTEGER NOT NULL DEFAULT 0  -- its place among the URLs that wait to be sampled, if it does
);
CREATE INDEX frontier ON urls (internal, waits, level) WHERE state = 'queued';
CREATE INDEX revisits ON urls (revisit) WHERE revisit IS NOT NULL;

-- The main text of each page: UTF-8, compressed with Zstandard.
CREATE TABLE texts (id INTEGER PRIMARY KEY REFERENCES urls, text BLOB NOT NULL);

CREATE TABLE hreflang (
    page INTEGER NOT NULL REFERENCES urls,
    code TEXT NOT NULL,
    target INTEGER NOT NULL REFERENCES urls,
    on_page INTEGER NOT NULL,   -- not only in a sitemap
    PRIMARY KEY (page, code, target)
) WITHOUT ROWID;

-- A run of links in one position, stored once however many pages repeat it.
CREATE TABLE blocks (
    id INTEGER PRIMARY KEY,     -- without gaps
    position TEXT NOT NULL,
    targets TEXT NOT NULL,      -- a JSON list of URL ids
    anchors TEXT NOT NULL       -- a JSON list of as many anchor ids
);

CREATE TABLE anchors (
    id INTEGER PRIMARY KEY,     -- without gaps
    anchor TEXT NOT NULL,
    rel TEXT NOT NULL,
    nofollow INTEGER NOT NULL,  -- by `rel`, or by the page's robots directives
    scripted INTEGER NOT NULL   -- without JavaScript, the page has no link to the target
);

-- Every URL that a page loads, or names in its markup. They are no part of the graph.
CREATE TABLE resources (
    id INTEGER PRIMARY KEY,     -- without gaps
    url TEXT NOT NULL UNIQUE,
    internal INTEGER NOT NULL,
    level INTEGER NOT NULL      -- its place in the queue: that of its first ResourceKind
);

-- A way in which pages use a resource, stored once however many repeat it. See `ResourceUse`.
CREATE TABLE resource_uses (
    id INTEGER PRIMARY KEY,     -- without gaps
    resource INTEGER NOT NULL REFERENCES resources,
    kind TEXT NOT NULL,
    label TEXT,
    is_undescribed INTEGER NOT NULL
);

-- Each sitemap that was tried.
CREATE TABLE sitemaps (
    url TEXT PRIMARY KEY,
    urls INTEGER NOT NULL,      -- entries that belong to the site
    outside INTEGER NOT NULL,   -- entries that do not
    problem TEXT,
    unread INTEGER NOT NULL     -- the problem is that it was not fetched
);

-- What search engines reject in a sitemap that we could read.
CREATE TABLE sitemap_faults (url TEXT NOT NULL, fault TEXT NOT NULL, PRIMARY KEY (url, fault));

-- The day that a sitemap gives as a URL's lastmod.
CREATE TABLE sitemap_dates (id INTEGER PRIMARY KEY REFERENCES urls, day TEXT NOT NULL);

-- The robots.txt of each origin of the site, whether or not the crawl obeyed it.
CREATE TABLE robots (origin TEXT PRIMARY KEY, body BLOB NOT NULL);

-- What the URLs of each family have turned out to be. `Tally` explains the columns.
CREATE TABLE families (
    pattern TEXT PRIMARY KEY,
    fetched INTEGER NOT NULL,
    yields INTEGER NOT NULL,
    lookalikes INTEGER NOT NULL,
    run INTEGER NOT NULL,
    strikes INTEGER NOT NULL
) WITHOUT ROWID;

-- The links in the text of content pages, for URLs that might be sampled.
CREATE TABLE mentions (
    target INTEGER NOT NULL,
    anchor INTEGER NOT NULL,    -- a hash, or 0 for a link that stands in a sentence
    PRIMARY KEY (target, anchor)
) WITHOUT ROWID;

-- Answers that an outage could have caused, and that no check of the site has confirmed yet.
CREATE TABLE unconfirmed (id INTEGER PRIMARY KEY);

CREATE VIEW pages AS
SELECT u.url, u.state, u.reason, u.detail,
       a.status, a.content_type, a.size, a.response_time, a.etag, a.last_modified,
       (SELECT url FROM urls WHERE id = a.redirect_to) AS redirect_to,
       d.title, d.description, d.h1, d.language,
       (SELECT url FROM urls WHERE id = d.canonical) AS canonical,
       d.robots, d.noindex,
       nullif((SELECT json_group_array(json_array(h.code, t.url))
               FROM hreflang h JOIN urls t ON t.id = h.target WHERE h.page = u.id), '[]') AS hreflang,
       d.structured_data, d.extracted,
       u.found_by & 4 != 0 AS in_sitemap,
       rtrim(iif(u.found_by & 16, 'canonical,', '') || iif(u.found_by & 32, 'hreflang,', '')
          || iif(u.found_by & 2, 'link,', '') || iif(u.found_by & 128, 'list,', '')
          || iif(u.found_by & 64, 'next,', '') || iif(u.found_by & 8, 'redirect,', '')
          || iif(u.found_by & 4, 'sitemap,', '') || iif(u.found_by & 1, 'start,', ''), ',') AS found_by,
       d.word_count,
       nullif(lower(hex(d.content_hash)), '') AS content_hash,
       nullif(lower(hex(d.simhash)), '') AS simhash
FROM urls u LEFT JOIN answers a USING (id) LEFT JOIN documents d USING (id)
WHERE u.internal;

CREATE VIEW links AS
SELECT s.url AS source, t.url AS target, a.anchor, a.rel, b.position, t.internal, a.nofollow,
       NOT a.scripted AS without_javascript
FROM urls s
JOIN documents d ON d.id = s.id
CROSS JOIN json_each(d.blocks) AS block
CROSS JOIN blocks b ON b.id = block.value
CROSS JOIN json_each(b.targets) AS link
CROSS JOIN urls t ON t.id = link.value
CROSS JOIN anchors a ON a.id = json_extract(b.anchors, link.fullkey);
