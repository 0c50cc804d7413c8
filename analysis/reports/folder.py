"""Writing files so that a failed run leaves the earlier ones whole."""

import json
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pandas as pd

from analysis.reports.csv import write_csv
from analysis.reports.markdown import markdown
from crawlgraph.store.file import explained


@contextmanager
def drafts_for(folder: Path) -> Iterator[Path]:
    """A scratch folder whose files are moved into `folder` if all goes well."""
    with explained("write to", folder):
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".draft-", dir=folder) as drafts:
            yield Path(drafts)
            for draft in Path(drafts).iterdir():
                draft.replace(folder / draft.name)


def write_reports(
    folder: Path, tables: Mapping[str, pd.DataFrame], summary: Mapping[str, Any]
) -> None:
    with drafts_for(folder) as drafts:
        for name, table in tables.items():
            write_csv(drafts / f"{name}.csv", [table])
        as_json = json.dumps(summary, indent=2, ensure_ascii=False)
        (drafts / "summary.json").write_text(as_json + "\n", encoding="utf-8")
        as_text = markdown(summary, tables["issues"], tables["segments"])
        (drafts / "summary.md").write_text(as_text, encoding="utf-8")
