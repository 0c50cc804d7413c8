"""From Screaming Frog's exports to a crawl file."""

import logging
import re
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from crawlgraph.core import statuses, urls
from crawlgraph.core.items import (
    Document,
    Fingerprint,
    ItemPair,
    LinksItem,
    PageItem,
    Reason,
    State,
)
from crawlgraph.core.site import Site
from crawlgraph.extraction import directives
from crawlgraph.extraction.headers import Headers
from crawlgraph.frontier.rules import BLOCKED, Rules
from crawlgraph.importers.builder import Builder
from crawlgraph.importers.frog_columns import HEAD_COLUMNS
from crawlgraph.importers.frog_export import Export, Known
from crawlgraph.importers.root import Step, find_root, follow, options_from, site_of
from crawlgraph.store.fields import LINKS
from crawlgraph.store.file import CrawlFile
from crawlgraph.store.metadata import Source

logger = logging.getLogger(__name__)

_FILE = re.compile(
    r"\.(?:pdf|docx?|xlsx?|pptx?|od[tsp]|rtf|txt|csv|xml|rss|json|ics|epub|zip|t?gz|bz2|xz|rar|7z"
    r"|exe|msi|dmg|apk|png|jpe?g|gif|webp|avif|svg|ico|bmp|tiff?|mp[34]|m4a|mov|avi|webm|wav|ogg"
    r"|css|js)$",
    re.IGNORECASE,
)
_HEAD_FIELDS = (
    *("title", "description", "h1", "h1_count", "language"),
    *("canonical", "canonical_count", "robots", "noindex", "next"),
)
_FAILURES = {"dns": Reason.DNS, "timeout": Reason.TIMEOUT, "ssl": Reason.CERTIFICATE}


def import_exports(
    links_file: Path | None,
    urls_file: Path | None,
    file: CrawlFile,
    typed: Mapping[str, str],
    on_url: Callable[[], object],
) -> None:
    """Fill the crawl file from the exports. `on_url` is called for each URL, to show progress."""
    export = Export(links_file, urls_file)
    for known in export.known.values():
        _complete(known, export)
    chain = _find_root(export, typed)
    options = options_from(chain[0], typed)
    site = site_of(chain, options)
    by_name = _by_clean_url(export, site)
    builder = Builder(file, site, filter(by_name.__contains__, chain))
    rules = Rules(options, sitemap_is_given=False)

    def add(url: str) -> None:
        if url != site.root and (verdict := rules.by_url(url)):
            builder.leave(url, *verdict)
        elif (known := by_name.get(url)) is None:
            builder.leave(url)
        elif known.mentions_robots and not known.status:
            builder.leave(url, *BLOCKED)
        elif urls_file and not (known.row or known.has_links) and _is_page(known) and url in site:
            builder.leave(url, detail=f"not in {urls_file.name}")
        else:
            builder.add(*_pair(url, known, export, site))
            on_url()

    for url, known in by_name.items():
        if url in site and _is_listed(known, export) and not rules.by_url(url):
            add(url)
    for batch in builder.queued():
        for url in batch:
            add(url)
    for url, known in by_name.items():
        has_outcome = known.status is not None and not known.mentions_robots
        if url not in site and has_outcome and builder.table.state(url):
            builder.add(*_pair(url, replace(known, redirect_to=None), export, site))

    file.metadata.source, file.metadata.extractor = Source.SCREAMING_FROG, "Screaming Frog"
    file.metadata.options = {"start": chain[0], **typed}
    file.metadata.fields = ["status", "content_type", "size", "redirect_to"]
    if any(known.word_count for known in export.known.values()):
        file.metadata.fields.append("word_count")
    if why := _why_no_heads(export, site, urls_file):
        logger.warning("Titles, canonicals and noindex cannot be checked: %s.", why)
    else:
        file.metadata.fields += _HEAD_FIELDS
    if not links_file:
        logger.warning(
            "%s has no links, so rank, depth, orphans and broken links cannot be analysed. For "
            "those, give all_inlinks.csv too, from Bulk Export > Links.",
            urls_file,
        )
    else:
        file.metadata.fields.append(LINKS)
        if "Link Position" not in export.columns:
            logger.warning("%s has no link positions, so every link counts as content.", links_file)
    saved = (it.stat().st_mtime for it in (links_file, urls_file) if it)
    dates = _dates(export) or [datetime.fromtimestamp(next(saved), UTC)]
    builder.finish(min(dates), max(dates))


def _complete(known: Known, export: Export) -> None:
    """Fill in what follows from a URL's own rows."""
    if known.status is None and known.has_links:
        known.status = 200  # The start may have no inlink to give its status.
    if known.has_links and known.redirect_to is None and 300 <= (known.status or 0) < 400:
        known.redirect_to = export.links(known)[0].target  # as older versions write a redirect


def _headers(known: Known) -> Headers:
    return Headers([(b"content-type", known.row.get("Content Type", "").encode())])


def _is_page(known: Known) -> bool:
    if known.status not in statuses.OK or known.redirect_to not in (None, known.url):
        return False
    if "Content Type" in known.row:
        return _headers(known).may_be_html
    path = urls.path(known.url)
    return not _FILE.search(path) or (known.has_links and path.endswith(".js"))  # /node.js


def _is_listed(known: Known, export: Export) -> bool:
    """Whether it belongs in the crawl file even if no page names it."""
    if _is_page(known):
        return known.has_links or (bool(known.row) and not known.is_embedded)
    is_asset = known.is_embedded or _FILE.search(urls.path(known.url))
    is_notable = (known.status or 0) >= 300 or not export.has_links
    return bool(known.row) and is_notable and not is_asset


def _find_root(export: Export, typed: Mapping[str, str]) -> list[str]:
    def step(url: str) -> Step:
        known = export.known.get(url)
        return Step(_is_page(known), known.redirect_to) if known else Step(is_page=False)

    pages = [
        url for url, known in export.known.items() if _is_page(known) and _is_listed(known, export)
    ]
    starts = [url for url, known in export.known.items() if known.row.get("Crawl Depth") == "0"]
    # In list mode every URL has depth 0.
    if "start" not in typed and len(starts) == 1 and (chain := follow(starts[0], step)):
        return chain
    return find_root(
        Counter(map(urls.origin, pages)),
        lambda origins: (url for url in pages if urls.origin(url) in origins),
        step,
        typed,
    )


def _by_clean_url(export: Export, site: Site) -> dict[str, Known]:
    """The URLs with an outcome. One with a dropped parameter may stand in for the clean one."""
    by_name: dict[str, Known] = {}
    for url, known in export.known.items():
        name, target = site.clean(url), known.redirect_to
        only_changes_dropped = target and target != url and site.clean(target) == name
        if known.status is not None and not only_changes_dropped:
            by_name[name] = known if name == url else by_name.get(name, known)
    return by_name


def _pair(url: str, known: Known, export: Export, site: Site) -> ItemPair:
    if not known.status:
        text = known.status_text.lower()
        reason = next((it for word, it in _FAILURES.items() if word in text), Reason.CONNECTION)
        return PageItem(url, State.FAILED, reason, known.status_text or None), LinksItem(url)
    page = PageItem(url, State.FETCHED, status=known.status, size=known.size)
    page.content_type = _headers(known).media_type
    if not (_is_page(known) and url in site):
        page.redirect_to = known.redirect_to and site.clean(known.redirect_to)
        if 300 <= known.status < 400 and page.redirect_to is None:
            page.reason, page.detail = Reason.NOT_IMPORTED, "the export does not say where it leads"
        return page, LinksItem(url)
    cell = known.row.get
    robots = directives.from_headers([cell("X-Robots-Tag 1", "")])
    robots += directives.from_meta(cell("Meta Robots 1", ""))
    following = (href := cell('rel="next" 1')) and urls.try_resolve(href, url)
    page.content_type = page.content_type or "text/html"
    page.fingerprint = Fingerprint(known.word_count)
    page.document = Document(
        text="",
        title=cell("Title 1"),
        description=cell("Meta Description 1"),
        h1=cell("H1-1"),
        h1_count=("H1-1" in known.row) + ("H1-2" in known.row),
        language=cell("Language"),
        canonical=known.canonical and site.clean(known.canonical),
        canonical_count=int(known.names_a_canonical or known.canonical is not None),
        robots=", ".join(dict.fromkeys(robots)) or None,
        noindex=directives.forbid_index(robots),
        next=site.clean(following) if following else None,
    )
    links, nofollow = export.links(known), directives.forbid_follow(robots)
    if nofollow or any("?" in link.target for link in links):
        links = [
            link._replace(target=site.clean(link.target), nofollow=nofollow or link.nofollow)
            for link in links
        ]
    return page, LinksItem(url, links)


def _why_no_heads(export: Export, site: Site, urls_file: Path | None) -> str | None:
    if urls_file is None:
        return "give internal_all.csv too"
    if missing := [name for name in HEAD_COLUMNS if name not in export.columns]:
        return f"{urls_file} lacks the column {missing[0]!r}, or has it under an unknown name"
    for url, known in export.known.items():
        if known.has_links and not known.row and _is_page(known) and url in site:
            return f"{urls_file} lacks pages such as {url}. Export both files from one crawl"
    return None


def _dates(export: Export) -> list[datetime]:
    """The export does not say in which time zone they are."""
    dates = []
    for known in export.known.values():
        with suppress(ValueError):
            dates.append(datetime.fromisoformat(known.row.get("Crawl Timestamp", "")))
    return [date.replace(tzinfo=UTC) for date in dates]
