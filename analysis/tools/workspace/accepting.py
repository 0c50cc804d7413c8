"""Adding rows to an `ignore` file, and taking them out, whatever its separator."""

import csv
import io
import re
import shutil
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from analysis.results.ignore import Rule, read_rules, rule
from crawlgraph.core.files import file_errors
from crawlgraph.errors import CrawlgraphError, OptionError

_HEADER = re.compile(rb"(?i)^[^#]*issue")
_NEW_FILE = b"# Accepted findings, for: crawlgraph analyze FILE --ignore accepted.txt\nissue\tURL\n"


def accepted_in(path: Path) -> list[Rule]:
    """Return the rules of a file that need not exist."""
    return read_rules(path) if path.exists() else []


def accept(path: Path, issue: str, pattern: str) -> None:
    """Add a row, unless the file has it. The rest of the file stays byte for byte."""
    new, rules = rule("The finding", issue, pattern), accepted_in(path)
    if new not in rules:
        with file_errors("read", path):
            old = path.read_bytes() if path.exists() else _NEW_FILE
        ending = "\r\n" if b"\r\n" in old else "\n"
        old += ending.encode() * (old[-1:] not in b"\n")
        header = next((it for it in old.splitlines() if _HEADER.search(it)), b"")
        rows = (
            _row(cells, separator, ending)
            for separator in [*sorted("\t,;|", key=lambda it: it.encode() not in header), " "]
            for cells in ((issue, pattern), (pattern, issue))
        )
        drafts = (old + it for it in rows)
        _replace(path, drafts, [*rules, new], f"Add this row to it: {issue} {pattern}")


def take_back(path: Path, issue: str, pattern: str) -> None:
    """Remove the rows with this issue and pattern."""
    unwanted, rules = rule("The row", issue, pattern), accepted_in(path)
    if lines := {it.line for it in rules if it == unwanted}:
        numbered = enumerate(path.read_bytes().splitlines(keepends=True), 1)
        draft = b"".join(it for number, it in numbered if number not in lines)
        kept = [it for it in rules if it != unwanted]
        _replace(path, [draft], kept, f"Remove its row {min(lines)}.")


def _row(cells: tuple[str, str], separator: str, ending: str) -> bytes:
    csv.writer(row := io.StringIO(), delimiter=separator, lineterminator=ending).writerow(cells)
    return row.getvalue().encode()


def _replace(path: Path, drafts: Iterable[bytes], wanted: list[Rule], by_hand: str) -> None:
    """Keep the first draft that reads back as the wanted rules."""
    with (
        file_errors("write", path),
        tempfile.TemporaryDirectory(prefix=".draft-", dir=path.parent) as folder,
    ):
        for content in drafts:
            (draft := Path(folder, path.name)).write_bytes(content)
            with suppress(CrawlgraphError):
                if read_rules(draft) == wanted:
                    shutil.copymode(path if path.exists() else draft, draft)
                    draft.replace(path.resolve())
                    return
    raise OptionError(f"{path} is a kind of file that only you can edit. {by_hand}")
