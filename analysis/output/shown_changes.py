"""What a comparison leads with: its verdict and its causes, in words."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from analysis.output.html.charts import Bar
from analysis.output.words import HEADLINE_FIGURES
from crawlgraph.core.text import counted

_EFFECTS = {
    "moved": ("page", "moved"),
    "deeper": ("page", "deeper"),
    "nearer": ("page", "nearer the root"),
    "removed": ("page", "removed"),
    "added": ("page", "added"),
    "new_orphan": ("new orphan", ""),
    "resolved_orphan": ("orphan", "resolved"),
    "less_rank": ("page", "with less rank"),
    "more_rank": ("page", "with more rank"),
    "new_issue": ("new issue", ""),
    "resolved_issue": ("issue", "resolved"),
    "linking_pages": ("linking page", "affected"),
    "indexability": ("change", "of indexability"),
    "status": ("change", "of status"),
    "content": ("page", "with other text"),
}
_TOP_CAUSES = 8
_DEEPEST_SHOWN = 12

Summary = Mapping[str, Any]


class _Cause(NamedTuple):
    edit: str
    effects: str
    urls: int
    harm: str | None


def _causes(summary: Summary) -> list[_Cause]:
    rows = []
    for cause in summary["causes"][:_TOP_CAUSES]:
        effects = [
            f"{counted(cause[name], noun)} {how}".strip()
            for name, (noun, how) in _EFFECTS.items()
            if cause[name]
        ]
        is_sure = cause["certainty"] == "confirmed"
        said = ", ".join(effects) + ("" if is_sure else " (not confirmed)")
        harm = cause["harm"] if is_sure else None
        rows.append(_Cause(_capitalised(cause["cause"]), said.strip(), cause["urls"], harm))
    return rows


def _verdict(summary: Summary) -> str:
    is_confirmed = summary["link_changes"] or any(
        it["confirmed"] for it in summary["changes"].values()
    )
    if is_confirmed:
        more = " No change does harm that a crawl can see." * (not summary["reasons"])
    else:
        more = " No change is confirmed." if summary["changes"] else " Nothing changed."
    return f"Verdict: {summary['verdict']}.{more}"


def _capitalised(sentence: str) -> str:
    return sentence if sentence.startswith("http") else sentence[0].upper() + sentence[1:]


class ShownChanges:
    """What the terminal and the pages show of a comparison's summary."""

    figures = HEADLINE_FIGURES

    def __init__(self, summary: Summary):
        self.summary, self.verdict, self.causes = summary, _verdict(summary), _causes(summary)

    @property
    def depths(self) -> list[Bar]:
        """The pages at each depth, if that has changed."""
        old, new = (self.summary[it]["pages_by_depth"] for it in ("old", "new"))
        if old == new or not self.summary["figures_compare"]:
            return []
        return [
            Bar(counted(int(it), "click"), new.get(it, 0), before=old.get(it, 0))
            for it in sorted({*old, *new}, key=int)[:_DEEPEST_SHOWN]
        ]
