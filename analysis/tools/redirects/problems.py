"""What is wrong with the way that an old URL took."""

from collections.abc import Iterator
from enum import StrEnum
from urllib.parse import unquote

from analysis.metrics.locales import language_name
from analysis.metrics.soft_404s import are_worded_as_errors
from analysis.model.url_spelling import is_a_home_page, locale_and_rest, without_tracking
from crawlgraph.core import statuses, urls
from crawlgraph.core.site import host_of_site
from crawlgraph.crawl.tracing import Hop, Tracing
from crawlgraph.importers.redirect_map import MapRow

GONE = (404, 410)


class Problem(StrEnum):
    """What the `problem` column of redirect_check.csv may hold, the worst first."""

    LOOP = "loop"
    ERROR = "error"
    HOME_PAGE = "home page"
    NOT_REDIRECTED = "not redirected"
    WRONG_TARGET = "wrong target"
    NOT_INDEXABLE = "not indexable"
    TEMPORARY = "temporary redirect"
    CHAIN = "chain"
    UNREAD = "unread"


class Judge:
    """Holds the chains of a `Tracing` against the rows of the map."""

    def __init__(self, tracing: Tracing):
        self._tracing = tracing
        home = tracing.staging_home
        self.ignores_noindex = bool(home and home.noindex)
        """A staging copy is often noindex as a whole, which says nothing of the live site."""
        ends = list({it[-1].url: it[-1] for it in tracing.chains.values()}.values())
        worded = are_worded_as_errors([it.names for it in ends], [it.word_count for it in ends])
        self._say_not_found = {
            it.url for it, is_worded in zip(ends, worded, strict=True) if is_worded
        }

    def problems(self, row: MapRow, chain: list[Hop]) -> Iterator[tuple[Problem, str]]:
        """Yield each problem with a phrase that describes it, the worst first."""
        *redirects, end = chain
        if end.redirect_to:
            yield Problem.LOOP, "the redirects never end"
            return
        if row.has_none and end.status in GONE and not redirects:
            return
        if end.status and end.status not in statuses.OK:
            yield Problem.ERROR, f"{'the end' if redirects else 'it'} answers {end.status}"
        elif redirects and self._is_sent_home(row, end.url):
            yield Problem.HOME_PAGE, "it ends on the home page, which counts as an error"
        elif row.is_gone and end.status:
            yield Problem.WRONG_TARGET, "it should answer 410"
        elif row.new and not self._is_at(end.url, row.new, row) and (redirects or end.status):
            yield (
                (Problem.WRONG_TARGET, "it ends elsewhere than the map says")
                if redirects
                else (Problem.NOT_REDIRECTED, f"it still answers {end.status}")
            )
        if why := self._why_not_indexable(row, end, bool(redirects)):
            yield Problem.NOT_INDEXABLE, why
        if temporary := [it.status for it in redirects if it.status not in statuses.PERMANENT]:
            how = "a refresh" if temporary[0] in statuses.OK else temporary[0]
            yield Problem.TEMPORARY, f"it redirects by {how}, not by 301 or 308"
        if redirects[1:]:
            yield Problem.CHAIN, f"it takes {len(redirects)} redirects"
        if hidden := [it for it in redirects if it.is_blocked]:
            yield (
                Problem.NOT_INDEXABLE,
                f"robots.txt hides the redirect of {hidden[0].url} from Google",
            )
        if end.why_unread:
            yield (
                Problem.UNREAD,
                f"the end was not read: {end.why_unread}" if redirects else end.why_unread,
            )

    def _is_sent_home(self, row: MapRow, end: str) -> bool:
        """A folder such as /it/ may be a subject's, so it is no home if the map names it."""
        locale, rest = locale_and_rest(end)
        is_a_locale_home = not rest and "?" not in end and language_name(locale)
        if is_a_locale_home and row.new and self._is_at(end, row.new, row):
            return False
        was_a_page = not is_a_home_page(row.old) and bool(
            locale_and_rest(row.old)[1] or "?" in row.old
        )
        return was_a_page and bool(is_a_home_page(end) or is_a_locale_home)

    def _is_at(self, url: str, expected: str, row: MapRow) -> bool:
        """A target on the old URL's own origin may have gained https or `www` on the way."""
        is_on_its_host = urls.origin(url) in (urls.origin(expected), self._tracing.staging) or (
            urls.origin(expected) == urls.origin(row.old)
            and host_of_site(url) == host_of_site(expected)
        )
        return is_on_its_host and _place(url) == _place(expected)

    def _why_not_indexable(self, row: MapRow, end: Hop, is_redirected: bool) -> str | None:
        if end.is_blocked and (is_redirected or end.status):
            return "robots.txt blocks the end"
        if end.noindex and not self.ignores_noindex:
            return "the end is noindex"
        not_found = self._tracing.not_found.get(urls.origin(end.url))
        is_the_answer_to_all = (
            end.text_hash is not None and not_found and not_found.text_hash == end.text_hash
        )
        if not is_a_home_page(end.url) and (is_the_answer_to_all or end.url in self._say_not_found):
            return "the end is a soft 404"
        if end.canonical and not self._names_itself(row, end.url, end.canonical, is_redirected):
            return f"the canonical of the end is {end.canonical}"
        return None

    def _names_itself(self, row: MapRow, url: str, canonical: str, is_redirected: bool) -> bool:
        is_staging = urls.origin(url) == self._tracing.staging
        if not (is_staging or urls.origin(url) == urls.origin(canonical)):
            return False
        # A sorted or filtered view that stays where it was rightly names its plain page.
        stays_a_view = (
            not is_redirected and "?" in row.old and urls.path(url) == urls.path(canonical)
        )
        return stays_a_view or _place(url) == _place(canonical)


def _place(url: str) -> str:
    return unquote(
        urls.path_and_query(without_tracking(url.partition("#")[0])), errors="surrogateescape"
    )
