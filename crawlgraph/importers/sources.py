"""Importing the files that the user names, whichever kind they are."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from crawlgraph.core.options import gather, without_secrets
from crawlgraph.errors import OptionError
from crawlgraph.importers.builder import new_file
from crawlgraph.importers.frog_export import lists_links, lists_urls
from crawlgraph.importers.frog_import import import_exports
from crawlgraph.importers.root import options_from
from crawlgraph.importers.warc import check_warc, is_warc
from crawlgraph.importers.warc_import import import_warcs

_NEED_BODIES = ("content", "extract", "sitemap", "robots", "user_agent")


def import_files(
    sources: Sequence[Path],
    db: Path,
    given: Mapping[str, object],
    on_url: Callable[[], object] = lambda: None,
) -> None:
    """Write the new crawl file `db`. `given` has crawl options; `on_url` is told of progress."""
    typed = without_secrets(gather(given))
    options_from("unknown", typed)  # A slip should not come to light only after hours of reading.
    # In the order of their names, so that the order in which they were typed breaks no tie.
    paths = sorted({path.resolve(): path for path in sources}.values())
    for path in paths:
        if not path.is_file():
            problem = "is a folder; name the files in it" if path.is_dir() else "does not exist"
            raise OptionError(f"{path} {problem}.")
        if path.name.lower().endswith((".warc", ".warc.gz")):
            check_warc(path)
        elif path.suffix.lower() == ".wacz":
            raise OptionError(f"{path} is a zip of WARC files. Unzip it, and give archive/*.")
    warcs = list(filter(is_warc, paths))
    if others := [path for path in paths if path not in warcs]:
        links_file, urls_file = _exports(others)
        if warcs:
            raise OptionError("Give either WARC files or Screaming Frog exports, not both.")
        if idle := [name.replace("_", "-") for name in _NEED_BODIES if name in typed]:
            raise OptionError(f"--{idle[0]} is for WARC files: an export has nothing to use it on.")
        with new_file(db) as file:
            import_exports(links_file, urls_file, file, typed, on_url)
    else:
        with new_file(db) as file:
            import_warcs(warcs, file, typed, on_url)


def _exports(paths: list[Path]) -> tuple[Path | None, Path | None]:
    """The file of links and the file of URLs. A zip or a workbook may be both."""
    with_links, with_urls = list(filter(lists_links, paths)), list(filter(lists_urls, paths))
    for path in paths:
        if path not in with_links + with_urls:
            raise OptionError(
                f"{path} is neither a WARC file nor a Screaming Frog export: it has no columns "
                "Source and Destination, as all_inlinks.csv has, and no column Address, as "
                "internal_all.csv has. In another language, leave the columns in their own order."
            )
    for alike in (with_links, with_urls):
        if len(alike) > 1:
            raise OptionError(f"{alike[0]} and {alike[1]} are the same kind of export. Give one.")
    return next(iter(with_links), None), next(iter(with_urls), None)
