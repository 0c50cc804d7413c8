"""summary.md: the audit as text."""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from analysis.model.columns import as_dicts
from analysis.model.wording import as_markdown
from analysis.output.tickets import FIRST, ShownFix, shown_fix, without_fixes
from analysis.output.words import googlebot_in_words, rank_by_role

_MOST_ROWS = 20
_FEW = 5
_FIGURES_AND_ISSUES = (
    "These count every page. An issue may count fewer: it leaves out pages where it does not "
    "matter, such as copies and noindex pages, and what was accepted with `--ignore`."
)
_TOPS = {
    "top_by_rank": "Top pages by rank",
    "top_by_authority": "Top pages by authority",
    "most_linked": "Hubs by inlinks: the most-linked pages",
    "top_hubs": "Top hubs by HITS",
    "most_fragile": "Pages that others can only be reached through",
}
_EXAMPLES = {
    "leaves": ("Leaves", "Dead ends, which link to no other page. See structure.csv."),
    "orphans": ("Orphans", "Pages that no other page links to. See orphans.csv."),
    "redirect_chains": ("Redirect chains", "Two or more redirects in a row. See redirects.csv."),
    "one_way_links": ("One-way links", "Content links with no link back. See one_way_links.csv."),
}


def shown(value: object, style: str = ",.2f") -> str:
    """Return a figure as people read it, or a text with its Markdown escaped."""
    if value is None or value is pd.NA or value != value:
        return "n/a"
    if isinstance(value, str):
        return as_markdown(value)
    return format(value, style if isinstance(value, float) else ",")


def table(header: Iterable[str], rows: Iterable[Iterable[Any]]) -> str:
    """Return a Markdown table of cells that are escaped already."""
    names = list(header)
    lines = [names, ["---"] * len(names), *rows]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def markdown(summary: Mapping[str, Any], tables: Mapping[str, pd.DataFrame]) -> str:
    """Return the text of summary.md."""
    issues, score = tables["issues"], summary["health_score"]
    health = "" if score is None else f"Health score **{score}** of 100. "
    state = "complete" if summary["complete"] else "incomplete"
    parts = [
        f"# Audit of {shown(summary['root'])}",
        f"{health}The crawl began at {shown(summary['started'])} and is {state}.",
        *(f"> {shown(note)}" for note in summary["notes"]),
    ]
    if summary["only"]:
        parts.append(f"Issues and lists cover {shown(summary['only'])}; figures, the whole site.")
    steps = "\n".join(_step(shown_fix(summary, it)) for it in as_dicts(tables["fixes"][:FIRST]))
    parts += ["## Fix first", steps or without_fixes(summary)]
    issue_rows = (
        (
            f"`{it.issue}`",
            it.severity,
            shown(it.urls),
            shown(it.points_lost),
            shown(it.how_to_fix),
            it.file,
        )
        for it in issues.itertuples()
    )
    header = ("Issue", "Severity", "URLs", "Points lost", "How to fix", "Rows in")
    parts += ["## Issues", table(header, issue_rows) if len(issues) else "None was found."]
    parts += [
        "## Figures",
        _FIGURES_AND_ISSUES,
        table(("Figure", "Value"), _figures(summary).items()),
    ]
    parts += ["## Largest templates", rank_by_role(summary), _templates(tables["templates"])]
    parts += ["## Largest segments", _segments(tables["segments"])]
    if summary["googlebot"]:
        parts += ["## Googlebot", googlebot_in_words(summary), _googlebot(tables["googlebot"])]
    for name, title in _TOPS.items():
        if top := summary[name]:
            rows = ([shown(value, ".4f") for value in row.values()] for row in top)
            parts += [f"## {title}", table(top[0], rows)]
    for name, (title, meaning) in _EXAMPLES.items():
        if (found := summary["examples"].get(name)) and found["count"]:
            lines = [f"- {' → '.join(map(shown, it))}" for it in found["first"]]
            more = found["count"] - len(lines)
            lines += [f"- and {more:,} more"] * bool(more)
            parts += [f"## {title}", meaning, "\n".join(lines)]
        elif found:
            parts += [f"## {title}", "There are none."]
    return "\n\n".join(filter(None, parts)) + "\n"


def _step(fix: ShownFix) -> str:
    about = ", ".join(filter(None, (f"{fix.priority} priority", fix.stake)))
    return f"{fix.number}. **{shown(fix.title)}** ({about}). {shown(fix.edit)}"


def _templates(templates: pd.DataFrame) -> str:
    rows = (
        (*map(shown, (it.template, it.role, it.pages, it.indexable)), shown(it.rank_share, ".1%"))
        for it in templates.head(_MOST_ROWS).itertuples()
    )
    return table(("Template", "Role", "Pages", "Indexable", "Rank share"), rows)


def _googlebot(spending: pd.DataFrame) -> str:
    rows = [
        (*map(shown, (it.by, it.name, it.urls, it.hits)), shown(it.share, ".1%"))
        for it in spending[spending["by"] != "role"].groupby("by").head(_FEW).itertuples()
    ]
    return table(("By", "Name", "URLs", "Requests", "Share"), rows) if rows else ""


def _segments(segments: pd.DataFrame) -> str:
    rows = (
        (
            *map(shown, (it.segment, it.pages, it.average_depth)),
            shown(it.rank_share, ".1%"),
            shown(it.issues),
        )
        for it in segments.head(_MOST_ROWS).itertuples()
    )
    return table(("Segment", "Pages", "Average depth", "Rank share", "Findings"), rows)


def _figures(summary: Mapping[str, Any]) -> dict[str, str]:
    def show(name: str, style: str = ",.2f") -> str:
        error = summary.get(f"{name}_error")
        return shown(summary[name], style) + (
            f" ± {shown(error, style)} (sampled)" if error else ""
        )

    size = {
        "Pages": f"{show('pages')}, of which {show('indexable_pages')} indexable",
        "Internal URLs": f"{show('urls')}: {show('unread')} unread, {show('blocked')} blocked",
    }
    if summary["links"] is None:
        return size
    navigation = summary["navigation_links"]
    return size | {
        "Links between pages": f"{show('links')}, in {show('link_occurrences')} occurrences",
        "Links to any internal URL": f"{show('internal_link_occurrences')} occurrences, with "
        "self-links and links to errors and files",
        "Navigation links among those": f"{navigation['by_position']:,} by position, and "
        f"{navigation['by_repetition']:,} by repetition, which is a guess",
        "Click depth": f"{show('average_depth')} on average, {show('max_depth')} at most",
        "Click depth over content links": f"{show('average_content_depth')} on average",
        "Orphans": f"{show('orphans')}, and {show('unreachable')} more unreachable",
        "Near orphans": show("near_orphans"),
        "Deep pages": show("deep_pages"),
        "Dead ends": show("dead_ends"),
        "Pages that only navigation links to": show("navigation_only_pages"),
        "Crawl efficiency": show("crawl_efficiency"),
        "Structural entropy": f"{show('structural_entropy')} bits",
        "Strongly connected components": show("strong_components"),
        "Pages in the largest component": show("largest_component"),
        "Average path length": show("average_path_length"),
        "Pairs of pages with a path": show("connected_pairs", ".1%"),
        "Links that are returned": show("reciprocity", ".1%"),
        "One-way content links": show("one_way_links"),
        "Wasted rank": show("wasted_rank", ".2%"),
    }
