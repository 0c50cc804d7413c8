"""One ticket as Markdown, to paste into a tracker."""

from analysis.model.wording import as_markdown
from analysis.output.tickets import ShownFix, replacement_label
from analysis.results.table import Table

_MOST_URLS = 50


def ticket_markdown(ticket: ShownFix, urls: Table, pages: Table | None) -> str:
    """Return the ticket with its rows of fix_urls.csv, and with the pages that link to those."""
    about = ", ".join(filter(None, [f"{ticket.priority.capitalize()} priority", ticket.stake]))
    parts = [
        f"## {as_markdown(ticket.title)}",
        f"{about}.",
        f"**What to do.** {as_markdown(ticket.edit)}",
        f"**Why it matters.** {as_markdown(ticket.why)}",
        f"**Done when.** {as_markdown(ticket.check)}",
        _listed(urls, replacement_label(ticket.action).lower()),
        *(["**On these pages:**", _listed(pages)] if pages else []),
    ]
    return "\n\n".join(parts) + "\n"


def _listed(urls: Table, label: str = "") -> str:
    lines = [
        f"- <{url}>" + "".join(f" ({label}: <{it}>)" for it in others if it)
        for url, *others in urls.slice(0, _MOST_URLS).frame().iter_rows()
    ]
    more = urls.height - len(lines)
    return "\n".join(lines + [f"- and {more:,} more"] * bool(more))
