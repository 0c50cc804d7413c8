"""From a crawl file to answers.

>>> from analysis import analyze
>>> with analyze("site.db", rank_model="plain") as audit:
...     audit.pages.nlargest(10, "pagerank")
"""

from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from analysis.api import Audit, Comparison


def analyze(path: str | Path, **options: object) -> "Audit":
    """Open a crawl file for analysis. The options are those of `crawlgraph analyze`."""
    from analysis.api import Audit  # loads pandas and scipy, which `--help` does without

    return Audit(Path(path), options)


def compare(old: str | Path, new: str | Path, **options: object) -> "Comparison":
    """Open two crawl files for comparison. The options are those of `crawlgraph compare`."""
    from analysis.api import Audit, Comparison

    with ExitStack() as opened:
        audits = [
            opened.enter_context(Audit(Path(path), options, is_compared=True))
            for path in (old, new)
        ]
        opened.pop_all()
    return Comparison(*audits)
