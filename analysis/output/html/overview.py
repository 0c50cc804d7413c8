"""What the report and the explorer both show first of an audit."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any

from analysis.model.glossary import explanations
from analysis.model.verdicts import Verdict
from analysis.output.html.charts import Bar
from analysis.output.html.headings import Heading
from analysis.output.tickets import (
    FIRST,
    ShownFix,
    beside_its_urls,
    replacement_label,
    shown_fix,
    without_fixes,
)
from analysis.output.words import googlebot_in_words, match_rate, rank_by_role, visit_noun
from analysis.results.reports import Reports
from analysis.results.table import Table
from crawlgraph.core.text import counted

PAGE_COLUMNS = (
    *("url", "status", "title", "role", "indexable", "click_depth", "inlinks", "pagerank"),
    *("clicks", "position", "sessions", "views"),
)
"""Those of pages.csv that are shown at first."""
CONTENT_COLUMNS = (
    *("url", "verdict", "reason", "merge_into", "clicks", "sessions", "views", "position"),
    *("published", "topic"),
)
SECTION_COLUMNS = (
    *("segment", "pages", "indexable", "average_depth", "rank_share"),
    *("high_issues", "medium_issues", "low_issues"),
)
ONLY_IN_THE_CSV = ("severity_score", "closest", "simhash_distance", "indexable")

_VERDICTS = (
    (90, "In good shape", "good"),
    (70, "Sound, with faults to mend", "good"),
    (50, "Needs work", "warning"),
    (0, "In poor shape", "bad"),
)
_VERDICT_TONES = {Verdict.KEEP: "good", Verdict.PRUNE: "bad", Verdict.UNKNOWN: "plain"}
_DEEP = 4
_DEEPEST_SHOWN = 8
_MOST_STATES = 9
_STATES = {
    None: ("Indexable", "good"),
    "canonical": ("Variant of another URL", "plain"),
    "noindex": ("Hidden by noindex", "plain"),
    "redirect": ("Redirect", "plain"),
    "not_html": ("Not a web page", "plain"),
    "blocked": ("Blocked by robots.txt", "plain"),
    "soft_404": ("Says that it does not exist", "bad"),
    "error": ("Error", "bad"),
    "refused": ("Refused", "warning"),
    "failed": ("No answer", "warning"),
    "skipped": ("Skipped", "plain"),
    "queued": ("Not requested yet", "plain"),
}


class Overview:
    """`to_pages` returns the address of the pages that pass some filters, where there is one."""

    def __init__(
        self,
        reports: Reports,
        to_pages: Callable[[Mapping[str, str]], str | None] = lambda _: None,
    ):
        self._reports, self._to_pages, summary = reports, to_pages, reports.summary
        self.summary, self.issues = summary, reports.issues
        self.ticket_count = reports.table("fixes").height
        self.urgent = int((reports.table("fixes")["priority"] == "high").sum())
        self.without_tickets = without_fixes(summary)
        self.rank_by_role = rank_by_role(summary)
        self.googlebot = googlebot_in_words(summary)
        self.visit_noun = visit_noun(summary)
        self.match_rates = list(map(match_rate, summary["traffic"]))

    @property
    def verdict(self) -> tuple[str, str]:
        """The words and their tone. A good score must not hide an urgent fix."""
        if (score := self.summary["health_score"]) is None:
            return "Too little was read" if self.summary["pages"] else "No page was read", "warning"
        words, tone = next(it[1:] for it in _VERDICTS if score >= it[0])
        return ("Needs urgent fixes", "warning") if tone != "bad" and self.urgent else (words, tone)

    def tickets(self, count: int = FIRST, start: int = 0) -> list[ShownFix]:
        """Return the first tickets, after `start` of them."""
        rows = self._reports.table("fixes").slice(start, count).frame().iter_rows(named=True)
        return [beside_its_urls(shown_fix(self.summary, it)) for it in rows]

    @cached_property
    def terms(self) -> list[str]:
        """A sentence on each term of the trade in the first tickets."""
        return explanations(" ".join(f"{it.title} {it.edit} {it.stake}" for it in self.tickets()))

    def extent(self, issue: Mapping[str, Any]) -> str:
        """Return a phrase such as "6 URLs, on 639 pages" for a row of issues.csv."""
        said = counted(issue["urls"], "URL")
        if issue["targets"]:
            said = f"{counted(issue['targets'], 'URL')}, on {counted(issue['urls'], 'page')}"
        return (
            f"{said}, {counted(issue['clicks'], self.visit_noun)}" if issue.get("clicks") else said
        )

    def labels(self, issue: str) -> dict[str, Heading]:
        """Return the headings that an issue has for its columns."""
        label = self._reports.facts[issue].detail
        return {"detail": Heading(label)} if label else {}

    def ticket_labels(self, ticket: ShownFix) -> dict[str, Heading]:
        """Return the headings of a ticket's findings and URLs."""
        return self.labels(ticket.issue) | {
            "replacement": Heading(replacement_label(ticket.action))
        }

    @property
    def underlinked(self) -> Table | None:
        return self._reports.underlinked(f"{self.visit_noun}s")

    @property
    def depths(self) -> list[Bar]:
        """The pages by their click depth."""
        if self.summary["links"] is None:
            return []
        counts = {int(clicks): it for clicks, it in self.summary["pages_by_depth"].items()}
        bars = [
            (counted(clicks, "click"), it, "warning" if clicks >= _DEEP else "good", str(clicks))
            for clicks, it in counts.items()
            if clicks < _DEEPEST_SHOWN
        ]
        deepest = sum(it for clicks, it in counts.items() if clicks >= _DEEPEST_SHOWN)
        bars.append((f"{_DEEPEST_SHOWN} or more", deepest, "warning", f">={_DEEPEST_SHOWN}"))
        bars.append(("No path", self.summary["pages"] - sum(counts.values()), "bad", "="))
        return [
            Bar(label, count, tone, self._to_pages({"click_depth": depth, "role": "!="}))
            for label, count, tone, depth in bars
            if count
        ]

    @property
    def verdicts(self) -> list[Bar]:
        """The content pages by what to do with them."""
        return [
            Bar(
                name.capitalize(),
                count,
                _VERDICT_TONES.get(name, "warning"),
                self._to_pages({"verdict": f"={name}"}),
            )
            for name, count in self.summary["verdicts"].items()
            if count
        ]

    @property
    def states(self) -> list[Bar]:
        """The URLs by what they answer."""
        return [
            Bar(
                _STATES[why][0] + (f" ({status})" if status and status != 200 else ""),
                count,
                _STATES[why][1],
                self._to_pages(
                    {"indexability_reason": f"={why or ''}", "status": f"={status or ''}"}
                ),
            )
            for why, status, count in self._reports.states[:_MOST_STATES]
        ]
