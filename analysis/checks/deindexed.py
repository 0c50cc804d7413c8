"""Issues that only a comparison can find: one crawl cannot tell whether a noindex is meant."""

from analysis.model.issues import HEAD, HIGH, Report, Trait

REPORT = Report("changes", 2000, traits=Trait.COMPARISON_ONLY)

_ACCEPT = "If it is meant, accept it with --ignore."

NOINDEX = REPORT.issue(
    "became_noindex",
    HIGH,
    "The page was indexable, and now asks not to be indexed.",
    f"Remove the noindex. {_ACCEPT}",
    title="Pages newly hidden from search",
    needs=HEAD,
)
BLOCKED = REPORT.issue(
    "became_blocked",
    HIGH,
    "The page was indexable, and robots.txt now blocks it.",
    f"Allow it in robots.txt. {_ACCEPT}",
    title="Pages newly blocked",
)
NOT_REDIRECTED = REPORT.issue(
    "moved_without_redirect",
    HIGH,
    "The page has a new URL, to which its old one does not lead, so it loses its place in search.",
    "Redirect the old URL to the new one with 301. `crawlgraph redirects plan` writes the rules.",
    title="Pages that moved without a redirect",
)
