"""Writing a folder of reports: all files or none, and never over what the user has written."""

import json
import logging
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any

import pandas as pd

from analysis.output.csv import write_csv
from analysis.results.from_pandas import as_table
from crawlgraph.core.files import digest_of, file_errors
from crawlgraph.errors import CrawlgraphError, OptionError
from crawlgraph.store.metadata import CrawlMetadata

logger = logging.getLogger(__name__)

LEDGER = ".crawlgraph-reports.json"
"""In a folder of reports: by command, the crawl, and the digest of each file that it wrote."""

Content = pd.DataFrame | Mapping[str, Any] | str | bytes


def check_is_a_folder(out: Path) -> None:
    """Raise OptionError if a file stands where reports are to go, before any request is made."""
    if out.exists() and not out.is_dir():
        raise OptionError(f"{out} is a file. Give --out the name of a folder.")


@contextmanager
def drafts_for(folder: Path, set_aside: Iterable[tuple[Path, Path]] = ()) -> Iterator[Path]:
    """Yield a scratch folder, whose files then replace those of `folder` all together.

    `set_aside` are files to rename first. If any step fails, the earlier ones are undone.
    """
    with file_errors("write to", folder):
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".draft-", dir=folder) as scratch:
            yield Path(scratch)
            with ExitStack() as undo:

                def move(source: Path, target: Path, shown: Path) -> None:
                    with file_errors(
                        "replace", shown, "Close it if it is open. No file is changed."
                    ):
                        source.replace(target)
                    undo.callback(target.replace, source)

                for path, new_path in set_aside:
                    move(path, new_path, path)
                for draft in sorted(Path(scratch).iterdir()):
                    if (path := folder / draft.name).is_file():
                        move(path, draft.with_name(f"{draft.name}.old"), path)
                    move(draft, path, path)
                undo.pop_all()


def publish(
    folder: Path, command: str, crawl: CrawlMetadata | None, files: Mapping[str, Content]
) -> None:
    """Write a command's files into `folder`. A report that the user has edited is renamed.

    Our own files that these outdate are removed: those of the command's last run and, after an
    analysis, the comparisons and simulations of another crawl.
    """
    subject = crawl and f"{crawl.root} {crawl.started}"
    edited: list[tuple[Path, Path]] = []
    with drafts_for(folder, edited) as drafts:
        ledger = _read_ledger(folder)
        ours = {name: it for entry in ledger.values() for name, it in entry["files"].items()}
        for name, content in files.items():
            _write(drafts / name, content)
        for path in filter(Path.exists, map(folder.joinpath, files)):
            if path.is_dir() or path.name not in ours:
                raise CrawlgraphError(
                    f"{path} may be a file of your own, since {LEDGER} there does not "
                    "list it. A report would replace it: move it, or name another folder."
                )
            if not _is_unedited(path, ours[path.name]):
                names = (path.with_stem(f"{path.stem}.edited-{number}") for number in count(1))
                edited.append((path, next(it for it in names if not it.exists())))
        ledger = {
            name: entry
            for name, entry in ledger.items()
            if command != "analyze" or entry["crawl"] in (subject, None)
        }
        ledger[command] = {"crawl": subject, "files": {it: digest_of(drafts / it) for it in files}}
        _write(drafts / LEDGER, ledger)
    for path, new_path in edited:
        logger.warning("%s had been edited, and is kept as %s.", path, new_path.name)
    stale = ours.keys() - {name for entry in ledger.values() for name in entry["files"]}
    for path in folder.iterdir():
        with suppress(OSError):
            if path.name in stale and _is_unedited(path, ours[path.name]):
                path.unlink()


def _is_unedited(path: Path, digest: str | None) -> bool:
    with file_errors("read", path):
        return digest == digest_of(path)


def csv_files(tables: Mapping[str, pd.DataFrame]) -> dict[str, Content]:
    """Return the tables by the names of their CSV files."""
    return {f"{name}.csv": table for name, table in tables.items()}


def _read_ledger(folder: Path) -> dict[str, dict[str, Any]]:
    with suppress(FileNotFoundError, ValueError, KeyError, TypeError, AttributeError):
        entries = json.loads((folder / LEDGER).read_bytes()).items()
        return {
            name: {"crawl": it["crawl"], "files": _digests(folder, it["files"])}
            for name, it in entries
        }
    return {}


def _digests(folder: Path, recorded: dict[str, str | int]) -> dict[str, str | None]:
    """The first release recorded sizes. A file newer than such a ledger has been edited."""
    digests = {name: it if isinstance(it, str) else None for name, it in recorded.items()}
    written = (folder / LEDGER).stat().st_mtime_ns
    for path in filter(Path.is_file, folder.iterdir()):
        status = path.stat()
        if recorded.get(path.name) == status.st_size and status.st_mtime_ns <= written:
            digests[path.name] = digest_of(path)
    return digests


def _write(path: Path, content: Content) -> None:
    if isinstance(content, pd.DataFrame):
        write_csv(path, [as_table(content)])
    elif isinstance(content, Mapping):
        _write(path, json.dumps(content, indent=2, ensure_ascii=False) + "\n")
    else:
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
