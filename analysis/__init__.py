"""From a crawl file to answers.

>>> from analysis import analyze
>>> with analyze("site.db", rank_model="plain") as audit:
...     audit.pages.nlargest(10, "pagerank")
"""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from analysis.audit import Audit


def analyze(path: str | Path, **options: object) -> "Audit":
    """Open a crawl file for analysis. The options are those of `crawlgraph analyze`."""
    from analysis.audit import Audit  # loads pandas and scipy, which `--help` does without

    return Audit(Path(path), options)
