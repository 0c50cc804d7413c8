"""What to do with each content page, the site's topics, and the pages that compete."""

from analysis.output.explorer.request import Answer, Page, Request
from analysis.output.explorer.table_view import TableView
from analysis.output.html.overview import CONTENT_COLUMNS, Overview


def content(request: Request) -> Answer:
    """Return the verdicts, above one of the three tables."""
    reports = request.reports
    tabs = {it: reports.table(it) for it in ("content", "topics", "overlap")}
    tab = request["tab"] if request["tab"] in tabs else "content"
    shown = Overview(reports, lambda filters: request.to("content", filters) + "#rows")
    values = {"overview": shown, "tabs": {name: it.height for name, it in tabs.items()}, "tab": tab}
    view = TableView(request, tab, tabs[tab], CONTENT_COLUMNS if tab == "content" else ())
    return view.on(Page("content.html", "Content", "content", values))
