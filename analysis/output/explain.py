"""All that the stored results say of one URL, in words."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from sqlite3 import Row

from analysis.model.addresses import meanings, nearest_urls, shortened
from analysis.model.wording import figure
from analysis.output.words import SEVERITY_ORDER
from analysis.results.queries import Queries
from crawlgraph.core import limits
from crawlgraph.core.items import FoundBy
from crawlgraph.core.text import counted
from crawlgraph.errors import CrawlgraphError

_TOP = 5
_NO_LINKS = "Not run: the file has no links."
_STYLES = {"position": ".1f"}


def _first_few(details: list[str]) -> str:
    distinct = list(dict.fromkeys(details))
    return ", ".join(distinct[:3]) + (f" and {len(distinct) - 3:,} more" if distinct[3:] else "")


class Explanation:
    """What `crawlgraph explain` prints. Raises CrawlgraphError for a URL that is not known."""

    def __init__(self, queries: Queries, typed: str):
        self._queries = queries
        self._root = root = queries.figure("headline")["root"]
        self._has_links = queries.figure("headline")["links"] is not None
        known = [
            it
            for it in meanings(root, typed)
            if queries.find(it) is not None or queries.resource(it)
        ]
        if not known:
            near = nearest_urls(root, typed, queries.internal_urls(), _TOP)
            lines = [f"The crawl does not know {typed}. The nearest URLs are:", *near]
            raise CrawlgraphError("\n  ".join(lines))
        self.url = known[0]

    def sections(self) -> dict[str, list[str]]:
        """Return the lines under each heading."""
        number, resource = self._queries.find(self.url), self._queries.resource(self.url)
        found = {} if number is None else self._sections_of(self._queries.url(number))
        return found | ({"Resource": list(self._resource(resource))} if resource else {})

    def _sections_of(self, own: Row) -> dict[str, list[str]]:
        sections: dict[str, Callable[[Row], Iterator[str]]] = {
            "State": self._state,
            "Role": self._role,
            "Content": self._verdict,
            "Found by": self._found,
            "Shortest path": self._path,
            "Rank": self._rank,
            "Duplicates": self._duplicates,
            "Issues": self._issues,
            "Fixes": self._fixes,
        }
        if not self._queries.verdict_on(own["number"]):
            del sections["Content"]
        if not self._has_links:
            sections |= dict.fromkeys(("Shortest path", "Rank"), lambda _: iter([_NO_LINKS]))
        return {title: list(lines(own)) or ["None"] for title, lines in sections.items()}

    def _name(self, number: int) -> str:
        return shortened(self._root, self._queries.url(number)["url"])

    def _state(self, own: Row) -> Iterator[str]:
        facts = (own[it] for it in ("state", "status", "content_type", "reason", "detail"))
        yield ", ".join(map(str, filter(None, facts)))
        if own["redirect_to"] >= 0:
            chain = self._queries.follow(own["number"], "redirect_to", limits.REDIRECT_HOPS + 1)
            yield "Redirects: " + " → ".join(shortened(self._root, it["url"]) for it in chain)
        why = own["not_indexable"]
        if own["canonical"] >= 0:
            why = f"{why}, which is {self._name(own['canonical'])}"
        if own["status"]:
            yield f"Not indexable: {why}" if why else "Indexable"
        if own["is_page"]:
            yield f"Title: {own['title'] or 'none'}; {counted(own['word_count'], 'word')}"
        for measure in self._queries.figure("measures"):
            value = own[measure]
            shown = value if isinstance(value, str) else figure(value, _STYLES.get(measure, ",.0f"))
            yield f"{measure.replace('_', ' ').capitalize()}: {shown}"
        for it in self._queries.queries_of(self.url)[:_TOP]:
            yield (
                f"Query “{it['query']}”: {counted(it['clicks'], 'click')}, "
                f"{counted(it['impressions'], 'impression')}, "
                f"position {figure(it['position'], _STYLES['position'])}"
            )

    def _role(self, own: Row) -> Iterator[str]:
        if own["role"]:
            yield f"{own['role']}: it {own['evidence']}"
            yield f"Template {own['template']}; {counted(own['own_words'], 'word')} of its own"

    def _verdict(self, own: Row) -> Iterator[str]:
        if row := self._queries.verdict_on(own["number"]):
            yield f"{row['verdict']}: {row['reason']}"
            if row["other"] >= 0:
                yield f"The stronger page is {self._name(row['other'])}"

    def _found(self, own: Row) -> Iterator[str]:
        yield ", ".join(FoundBy(own["found_by"]).names)
        if own["internal"] and self._has_links:
            onward = f", and it links to {own['outlinks']:,}" if own["is_page"] else ""
            yield f"Linked from {counted(own['inlinks'], 'page')}{onward}"

    def _path(self, own: Row) -> Iterator[str]:
        if own["click_depth"] is None:
            yield "No path of links leads here from the root."
            return
        (first, *steps), is_cut = self._queries.path_to(own["number"])
        start = shortened(self._root, self._root if is_cut else first.url)
        yield f"{counted(int(own['click_depth']), 'click')} from {start}"
        if is_cut:
            yield f"… {shortened(self._root, first.url)}"
        for url, by, anchor in steps:
            words = "" if anchor is None else f" “{anchor}”" if anchor else " without words"
            yield f"→ {shortened(self._root, url)}  ({by}{words})"

    def _rank(self, own: Row) -> Iterator[str]:
        if (rank := own["pagerank"]) is None:
            heir = own["stands_for"]
            merged = f"; it is merged into {self._name(heir)}" if heir >= 0 else ""
            yield f"Not ranked: {own['rank_excluded'] or 'it is not a page'}{merged}"
            return
        place, ranked = self._queries.place_by_rank(rank)
        yield f"{figure(rank, '%')} of the site's rank: number {place:,} of {ranked:,}"
        pages, total, largest = self._queries.rank_sources(own["number"])
        for number, flow in largest:
            yield f"{flow / rank:6.1%} from {self._name(number)}"
        if others := pages - len(largest):
            rest = total - sum(flow for _, flow in largest)
            yield f"{rest / rank:6.1%} from {counted(others, 'other page')}"
        yield f"{max(1 - total / rank, 0):6.1%} is the share that every page gets"

    def _duplicates(self, _: Row) -> Iterator[str]:
        if "duplicates" in self._queries.figure("not_run"):
            yield "Not run: the file has no text."
        group = self._queries.duplicates_of(self.url)
        others = [shortened(self._root, it["url"]) for it in group if it["url"] != self.url]
        for own in (it for it in group if it["url"] == self.url):
            keep = "this one" if own["keep"] == self.url else shortened(self._root, own["keep"])
            closest = f"{own['similarity']:.0%} similar to the closest"
            yield f"{counted(len(others), 'other page')}; {own['kind']}, {closest}; led by {keep}"
            yield from others[:_TOP]

    def _issues(self, own: Row) -> Iterator[str]:
        details = defaultdict(list)
        for it in self._queries.findings_on(own["number"]):
            detail = self._name(it["target"]) if it["in_link"] else it["detail"] or ""
            if (target := it["target_url"]) and target not in detail:
                detail = shortened(self._root, target) + (f" ({detail})" if detail else "")
            details[it["severity"], it["issue"]].append(shortened(self._root, detail)[:160])
        lines = [(*key, _first_few(it)) for key, it in details.items()]
        for issue, severity, pages in self._queries.findings_in_links_to(own["number"]):
            lines.append((severity, issue, f"in links to it from {counted(pages, 'page')}"))
        for severity, issue, detail in sorted(lines, key=lambda it: SEVERITY_ORDER[it[0]]):
            yield f"{severity:<6}  {issue}" + (f": {detail}" if detail else "")

    def _fixes(self, own: Row) -> Iterator[str]:
        fixes = self._queries.fixes_for(own["number"])
        yield from (f"{it['fix']}. [{it['priority']}] {it['edit']}" for it in fixes[:_TOP])
        if len(fixes) > _TOP:
            yield f"and {len(fixes) - _TOP:,} more"

    def _resource(self, row: Row) -> Iterator[str]:
        facts = [row[it] for it in ("kind", "state", "status", "content_type", "reason")]
        size = row["size"] and counted(int(row["size"]), "byte")
        yield ", ".join(map(str, filter(None, [*facts, size])))
        if row["final_url"]:
            yield f"Redirects to {shortened(self._root, row['final_url'])}"
        source = shortened(self._root, row["source"])
        others = f" and {counted(row['pages'] - 1, 'other page')}" * (row["pages"] > 1)
        yield f"Used by {source}{others}"
        if row["alt"] is not None:
            yield f"Its alt there: “{row['alt']}”"
        yield f"Issue: {row['issue'] or 'none'}"
