"""URLs that both crawls know, and that have turned into something else."""

from collections import Counter

import numpy as np

from analysis.metrics.indexability import why_not_indexable
from analysis.model.graph import NONE, Graph, Objects, cached, numbers
from analysis.tools.compare.pairing import PairedCrawl
from analysis.tools.compare.uncertainty import Gap, unseen, why_unseen
from crawlgraph.core import urls

_MANY = 5
_MANY_FOLDERS = 3
_EDITS = {
    None: "{} is now indexable",
    "noindex": "a noindex was added to {}",
    "blocked": "robots.txt now keeps Google from {}",
    "soft_404": "{} is now a soft 404",
    "canonical": "{} now names another canonical",
    "not_html": "{} is no longer HTML",
}


@cached
def _indexability_or_status(graph: Graph) -> Objects:
    why = why_not_indexable(graph)
    return np.where(why == "error", graph.status.astype(object), why)


def _now(graph: Graph, number: int, whole: bool) -> str:
    """A sentence with `{}` for its subject."""
    if (target := graph.redirect_to[number]) == NONE:
        return _EDITS.get(
            why_not_indexable(graph)[number], f"{{}} now answers {graph.status[number]}"
        )
    url = graph.url[target]
    if whole or urls.path(url) == urls.first_folder(url):
        return f"{{}} now redirects to {graph.short(url)}"
    folder = graph.short(urls.origin(url) + urls.first_folder(url))
    return f"{{}} now redirects to a URL under {folder}"


def _of_many(sentence: str, subject: str) -> str:
    return sentence.replace("{}", "each of " * sentence.startswith("{}") + subject, 1)


def transitions(view: PairedCrawl) -> Objects:
    """Return a sentence for each such URL, or else None. Many that changed alike share one."""
    graph, other, said = view.graph, view.other, np.full(view.graph.count, None, object)
    differs = (view.twin != NONE) & (
        _indexability_or_status(graph) != view.there(_indexability_or_status(other), None)
    )
    is_gap = differs & (unseen(graph) | view.there(unseen(other), False))
    for number in numbers(is_gap).tolist():
        is_here = unseen(graph)[number]
        why = why_unseen(graph, number) if is_here else why_unseen(other, view.twin[number])
        when = "older" if is_here == view.is_old else "newer"
        said[number] = Gap(f"{view.name(number)} was {why} in the {when} crawl")

    rows = numbers(differs & ~is_gap)
    new, there = (other, view.twin[rows]) if view.is_old else (graph, rows)
    keys = [
        (new.short(urls.origin(url) + urls.first_folder(url)), _now(new, number, whole=False))
        for url, number in zip(new.url[there], there.tolist(), strict=True)
    ]
    in_folder, in_all = Counter(keys), Counter(now for _, now in keys)
    folders = Counter(now for _, now in in_folder)
    for number, twin, (folder, now) in zip(rows.tolist(), there.tolist(), keys, strict=True):
        if folders[now] >= _MANY_FOLDERS and in_all[now] >= _MANY:
            said[number] = _of_many(now, f"{in_all[now]:,} URLs")
        elif in_folder[folder, now] >= _MANY:
            where = "" if folder == "/" else f" under {folder}"
            said[number] = _of_many(now, f"{in_folder[folder, now]:,} URLs{where}")
        else:
            said[number] = _now(new, twin, whole=True).replace("{}", view.name(number), 1)
    return said
