"""Bringing a crawl file of any earlier format up to date.

A new field of an item needs nothing here, since missing columns are added as NULL. Any other change
to the tables or the metadata needs a new entry in `MIGRATIONS`, which raises `FORMAT`.
"""

import sqlite3
from typing import NamedTuple

from crawlgraph.store.fields import TABLES


class Migration(NamedTuple):
    """The SQL that turns one format into the next. It must not use today's declarations."""

    changes: tuple[str, ...]
    """The tables that it changes. A reader, who may not write, runs it on copies of these."""
    statements: tuple[str, ...]
    new_tables: tuple[str, ...] = ()
    """Each is what follows CREATE TABLE."""
    for_crawling: tuple[str, ...] = ()
    """Statements that only a resumed crawl needs, and that a reader is spared."""


_FIELDS_OF_FORMAT_1 = """json_each('{
    "": ["status", "content_type", "size", "response_time", "etag", "last_modified",
        "header_directives", "redirect_to", "raw.title", "raw.canonical", "raw.noindex",
        "raw.word_count", "raw.similarity", "raw.removed_links", "raw.unloaded", "links"],
    "text": ["text", "word_count", "content_hash", "simhash", "minhash"],
    "head": ["title", "description", "h1", "h1_count", "language", "canonical", "canonical_count",
        "robots", "noindex", "next"],
    "markup": ["hreflang", "prev", "structured_data", "invalid_json_ld", "images_without_alt",
        "mixed_content", "bad_hrefs", "extracted"],
    "sitemaps": ["sitemaps"]
}') AS part, json_each(part.value) AS field"""

MIGRATIONS = (
    # Format 1 named the parts that a file lacks. Format 2 names the fields that it has.
    Migration(
        ("facts",),
        (
            "ALTER TABLE facts RENAME TO metadata",
            "UPDATE metadata SET name = replace(replace(name, 'surveyed', 'preflight_done'),"
            " 'survey_', 'preflight_')",
            f"""UPDATE metadata SET name = 'fields', value = (
                SELECT json_group_array(field.value) FROM {_FIELDS_OF_FORMAT_1}
                WHERE part.key NOT IN (SELECT value FROM json_each(metadata.value))
                OR field.value = 'word_count' AND EXISTS (SELECT 1 FROM documents WHERE word_count)
            ) WHERE name = 'lacks'""",
        ),
        new_tables=(
            "robots (origin TEXT PRIMARY KEY, body BLOB NOT NULL)",
            "families (pattern TEXT PRIMARY KEY, fetched, yields, lookalikes, run, strikes)",
            "mentions (target, anchor, PRIMARY KEY (target, anchor)) WITHOUT ROWID",
            "unconfirmed (id INTEGER PRIMARY KEY)",
            "resources (id INTEGER PRIMARY KEY, url TEXT NOT NULL UNIQUE, internal, level)",
            "resource_uses (id INTEGER PRIMARY KEY, resource, kind, label, is_undescribed)",
            "sitemap_faults (url, fault, PRIMARY KEY (url, fault))",
            "sitemap_dates (id INTEGER PRIMARY KEY, day)",
        ),
        for_crawling=(
            "ALTER TABLE urls RENAME vouched TO marks",
            "ALTER TABLE urls ADD finder INTEGER",
            "ALTER TABLE urls ADD waits INTEGER NOT NULL DEFAULT 0",
            "DROP INDEX frontier",
            "CREATE INDEX frontier ON urls (internal, waits, level) WHERE state = 'queued'",
        ),
    ),
)
FORMAT = len(MIGRATIONS) + 1


def format_of(sql: sqlite3.Connection) -> int:
    """Return the number of the file's format."""
    return int(sql.execute("PRAGMA user_version").fetchone()[0])


def migrate(sql: sqlite3.Connection, read_only: bool = False) -> None:
    """Bring the file up to date, within the caller's transaction.

    With `read_only` the file is not touched: temporary tables and views of the same names stand
    in front of its own, for this connection alone.
    """
    for migration in MIGRATIONS[format_of(sql) - 1 :]:
        for name in migration.changes if read_only else ():
            sql.execute(f"CREATE TEMP TABLE IF NOT EXISTS {name} AS SELECT * FROM {name}")
        for definition in migration.new_tables:
            sql.execute(f"CREATE {'TEMP' * read_only} TABLE {definition}")
        for statement in migration.statements + (() if read_only else migration.for_crawling):
            sql.execute(statement)
    for table in TABLES:
        name = table.name
        present = {row[1] for row in sql.execute(f"PRAGMA table_info({name})")}
        missing = [column for column in table.columns if column.name not in present]
        is_copy = sql.execute(f"PRAGMA temp.table_info({name})").fetchone()
        if read_only and present and missing and not is_copy:
            blanks = "".join(f", NULL AS [{column.name}]" for column in missing)
            sql.execute(f"CREATE TEMP VIEW {name} AS SELECT *{blanks} FROM main.{name}")
            continue
        if not present:
            sql.execute(f"CREATE {'TEMP' * read_only} TABLE {name} (id INTEGER PRIMARY KEY)")
        for column in missing:
            sql.execute(f"ALTER TABLE {name} ADD COLUMN [{column.name}] {column.kind.sql_type}")
    if not read_only:
        sql.execute(f"PRAGMA user_version = {FORMAT}")
