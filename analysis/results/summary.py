"""The figures of the site as a whole."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from analysis.checks.clusters import are_approximate
from analysis.fixes.suggestions import table as suggestions
from analysis.metrics import coverage
from analysis.metrics.blocking import blocked
from analysis.metrics.content.meaning import meanings
from analysis.metrics.content.verdicts import verdicts
from analysis.metrics.content.words import MOST_PAGES, SAMPLED_ARTICLES
from analysis.metrics.googlebot import googlebot_figures
from analysis.metrics.indexability import indexable
from analysis.metrics.named_canonicals import live_origin
from analysis.metrics.orphans import orphan_kinds
from analysis.metrics.rank import ranking
from analysis.metrics.reach import (
    authority,
    click_depth,
    inlinks,
    link_occurrences,
    outlinks,
    page_links,
)
from analysis.metrics.resources import resource_counts
from analysis.metrics.roles.assign import has_role
from analysis.metrics.similarity.duplicates import duplicate_groups
from analysis.metrics.similarity.hamming import EXACT_UP_TO
from analysis.metrics.soft_404s import is_soft_404
from analysis.metrics.structure import connectivity, fragility
from analysis.metrics.structure.hits import hits
from analysis.metrics.structure.navigation import (
    by_repetition,
    content_depth,
    is_dead_end,
    is_navigation,
    is_navigation_only,
)
from analysis.metrics.structure.reciprocity import reciprocity
from analysis.metrics.structure.segments import in_scope
from analysis.metrics.traffic import joined_traffic
from analysis.model.columns import json_ready
from analysis.model.graph import Floats, Graph
from analysis.model.issues import LINKS
from analysis.model.roles import Role
from analysis.model.verdicts import Verdict
from analysis.results.catalogue import not_run, not_run_in_words
from analysis.results.examples import examples
from analysis.results.issues import health_score, why_no_score
from crawlgraph.core.items import Reason
from crawlgraph.core.text import counted
from crawlgraph.store.links import Ints
from crawlgraph.store.metadata import Source

_TOP = 10


def headline(graph: Graph, issues: pd.DataFrame) -> dict[str, Any]:
    """Return the figures by which crawls are compared, which are quick to work out."""
    metadata, kinds = graph.metadata, orphan_kinds(graph)
    depth = pd.Series(click_depth(graph)[graph.pages]).dropna().astype(int)
    figures = {
        "root": metadata.root,
        "label": metadata.options.get("label"),
        "started": metadata.started,
        "finished": metadata.finished,
        "complete": not coverage.why_incomplete(graph),
        "health_score": health_score(graph, issues),
        "health_breakdown": dict(zip(issues["issue"], issues["points_lost"], strict=True)),
        "pages": len(graph.pages),
        "indexable_pages": indexable(graph).sum(),
        "broken_urls": (graph.internal & coverage.broken(graph)).sum(),
    }
    of_links = {
        "links": page_links(graph).nnz,
        "orphans": kinds.orphan.sum(),
        "deep_pages": kinds.deep.sum(),
        "average_depth": depth.mean(),
        "max_depth": depth.max(),
        "pages_by_depth": {
            str(clicks): count for clicks, count in depth.value_counts().sort_index().items()
        },
    }
    return json_ready(figures | _if_known(graph, of_links))


def summary(graph: Graph, issues: pd.DataFrame, its_headline: dict[str, Any]) -> dict[str, Any]:
    """Return the content of summary.json."""
    figures = {
        **its_headline,
        "why_no_score": why_no_score(graph),
        "only": graph.options.only,
        "coverage": coverage.in_words(graph),
        "notes": _notes(graph),
        "traffic": joined_traffic(graph).files,
        "googlebot": googlebot_figures(graph),
        "not_run": list(not_run(graph)),
        **_counts(graph),
        **_if_known(graph, _link_counts(graph) | _shape(graph) | _tops(graph)),
        "examples": examples(graph),
    }
    return json_ready(figures)


def _if_known(graph: Graph, of_links: dict[str, Any]) -> dict[str, Any]:
    """A file without links has None for each of these figures, and empty lists and maps."""
    if LINKS.are_met(graph):
        return of_links
    return {name: type(it)() if type(it) in (list, dict) else None for name, it in of_links.items()}


def _counts(graph: Graph) -> dict[str, Any]:
    return {
        "urls": graph.internal.sum(),
        "unread": coverage.unread(graph).sum(),
        "unread_by_cause": coverage.unread_by_cause(graph),
        "blocked": (graph.internal & blocked(graph)).sum(),
        "actions_skipped": (graph.internal & (graph.reason == Reason.ACTION)).sum(),
        "sampled": (graph.reason == Reason.SAMPLED).sum(),
        "excluded": (graph.internal & (graph.reason == Reason.EXCLUDE)).sum(),
        "resources": resource_counts(graph),
        "verdicts": None if "content" in not_run(graph) else _verdict_counts(graph),
        "soft_404s": None if "soft_404s" in not_run(graph) else is_soft_404(graph).sum(),
        "duplicate_groups": None
        if "duplicates" in not_run(graph)
        else len(duplicate_groups(graph)),
    }


def _verdict_counts(graph: Graph) -> dict[str, Any]:
    found = verdicts(graph)
    counts = pd.Series(found.verdict[in_scope(graph)[found.pages]], dtype=object).value_counts()
    return {it.value: counts.get(it.value, 0) for it in Verdict}


def _link_counts(graph: Graph) -> dict[str, Any]:
    kinds = orphan_kinds(graph)
    internal, repeats = graph.internal[graph.links.target], graph.links.repeats()
    guessed = by_repetition(graph)
    return {
        "link_occurrences": link_occurrences(graph).sum(),
        "internal_link_occurrences": repeats[internal].sum(),
        "navigation_links": {
            "by_position": repeats[internal & is_navigation(graph) & ~guessed].sum(),
            "by_repetition": repeats[internal & guessed].sum(),
        },
        "unreachable": kinds.unreachable.sum(),
        "near_orphans": kinds.near_orphan.sum(),
        "dead_ends": is_dead_end(graph).sum(),
        "navigation_only_pages": is_navigation_only(graph).sum(),
    }


def _shape(graph: Graph) -> dict[str, Any]:
    pages = graph.pages

    shares = pd.Series(outlinks(graph)[pages]).value_counts(normalize=True).sort_index()
    component = connectivity.components(graph)
    deep, sound = orphan_kinds(graph).deep.sum(), indexable(graph).sum()
    return {
        "average_out_degree": pd.Series(outlinks(graph)[pages]).mean(),
        "average_content_depth": pd.Series(content_depth(graph)[pages]).mean(),
        "crawl_efficiency": 1 - deep / sound if sound else None,
        "structural_entropy": abs((shares * np.log2(shares)).sum()),
        "strong_components": component.max(initial=0),
        "largest_component": (component == 1).sum(),
        **asdict(connectivity.paths(graph)),
        "reciprocity": reciprocity(graph).reciprocity,
        "one_way_links": reciprocity(graph).one_way,
        "rank_model": graph.options.rank_model,
        "wasted_rank": np.nansum(ranking(graph).wasted),
        "rank_by_role": {
            role.value: np.nansum(ranking(graph).rank[has_role(graph, role)]) for role in Role
        },
    }


def _tops(graph: Graph) -> dict[str, Any]:
    pages = graph.pages

    def top(name: str, values: Floats | Ints) -> list[dict[str, Any]]:
        rows = np.flatnonzero(in_scope(graph)[pages] & (values > 0))
        rows = rows[np.lexsort((graph.tie_break[pages[rows]], -values[rows]))[:_TOP]]
        return [{"url": graph.url[pages[row]], name: values[row]} for row in rows]

    hub, hits_authority = hits(graph)
    behind = np.where(click_depth(graph) > 0, np.nan_to_num(fragility.dominated(graph)), 0)
    return {
        "top_by_rank": top("pagerank", ranking(graph).rank[pages]),
        "top_by_authority": top("authority", authority(graph)[pages]),
        "most_linked": [
            page | {"link_occurrences": link_occurrences(graph)[graph.number(page["url"])]}
            for page in top("inlinks", inlinks(graph)[pages])
        ],
        "top_hubs": top("hits_hub", hub),
        "top_hits_authorities": top("hits_authority", hits_authority),
        "most_fragile": top("dominated", behind[pages].astype(int)),
    }


def _notes(graph: Graph) -> list[str]:
    notes = list(_notes_on_traffic(graph))
    if len(graph.pages) and (reason := why_no_score(graph)):
        notes.append(f"There is no health score, since {reason}.")
    if excluded := (graph.internal & (graph.reason == Reason.EXCLUDE)).sum():
        notes.append(
            f"Findings are among the pages crawled: you excluded {counted(excluded, 'URL')}."
        )
    if origin := live_origin(graph):
        notes.append(
            f"Most canonicals name {origin}, so this is audited as a staging copy of that site. "
            "If it is the live site, correct them first: they keep it out of search results."
        )
    if not LINKS.are_met(graph):
        notes.append(
            "The file has no links, so rank, depth, orphans and broken links are unknown, and the "
            "health score leaves them out. Listings count as content. Import all_inlinks.csv too."
        )
    elif doubts := coverage.why_uncertain(graph):
        notes.append(f"Orphans and depths are candidates, not confirmed: {'; '.join(doubts)}.")
    elif folders := sorted(coverage.uncertain_folders(graph)):
        shown = ", ".join(folders[:5]) + (" and others" if len(folders) > 5 else "")
        notes.append(f"Orphans and depths in {shown} are candidates, since a URL there is unread.")
    cut_off = np.isnan(click_depth(graph)[graph.pages]).sum()
    if cut_off > len(graph.pages) / 2 and LINKS.are_met(graph):
        notes.append(
            f"No path leads from the root to {cut_off:,} of {len(graph.pages):,} pages. The root "
            "may be wrong, or the site's links may need JavaScript."
        )
    file = "file" if graph.metadata.source == Source.CRAWL else "imported file"
    for lack, names in not_run_in_words(graph).items():
        notes.append(f"Not run, since the {file} lacks {lack}: {names}.")
    if not (suggestions.REPORT.is_wanted(graph) or "suggestions" in not_run(graph)):
        notes.append(
            f"Above {MOST_PAGES:,} pages, link suggestions are left out, and only the top "
            f"{SAMPLED_ARTICLES:,} articles are compared by their text: pass --suggest."
        )
    if not fragility.is_computed(graph):
        notes.append(
            f"Fragility is left out above {fragility.MOST_LINKS:,} links: pass --fragility."
        )
    if are_approximate(graph):
        notes.append(f"Clusters are approximate above {EXACT_UP_TO:,} distinct texts.")
    if graph.options.semantic and "content" not in not_run(graph):
        notes += _notes_on_meaning(graph)
    return notes + _notes_on_resources(graph) + _notes_on_discovery(graph)


def _notes_on_traffic(graph: Graph) -> Iterator[str]:
    for it in joined_traffic(graph).files:
        other = it["matched_by_path_from"]
        matched = f"{it['matched_urls']:,} of its {counted(it['urls'], 'path')}"
        if it["is_doubtful"]:
            yield (
                f"{it['file']} may be another site's: {f'it is about {other}, and ' * bool(other)}"
                f"this crawl knows only {matched}. Findings on traffic are candidates. If it is "
                "the wrong file, analyse again without it."
            )
        elif other and other != live_origin(graph):
            yield (
                f"{it['file']} is about {other}. It is taken for this site's live address, since "
                f"this crawl knows {matched}."
            )


def _notes_on_meaning(graph: Graph) -> Iterator[str]:
    found, options = meanings(graph), graph.options
    if found.in_other_languages:
        yield (
            f"Not compared by meaning: {counted(found.in_other_languages, 'page')} without text in "
            f"the model's languages ({options.model_languages}). See --model."
        )
    if found.over_budget:
        yield (
            f"Not compared by meaning: {counted(found.over_budget, 'page')} below the top "
            f"{options.model_budget:,}. See --model-budget."
        )


def _notes_on_resources(graph: Graph) -> list[str]:
    counts, notes = resource_counts(graph), []
    causes = dict(counts["unchecked_by_cause"]) if counts else {}
    causes.pop(Reason.ROBOTS, None)  # That is a finding, where it matters.
    if outside := causes.pop(Reason.OUTSIDE, 0):
        advice = ": pass --check-external" * (
            not graph.crawl_options.check_external and graph.metadata.source == Source.CRAWL
        )
        notes.append(
            f"Not checked: {counted(outside, 'resource')}, such as images, on other hosts{advice}."
        )
    if causes:
        unchecked = counted(sum(causes.values()), "resource")
        reasons = ", ".join(cause.replace("_", " ") for cause in causes)
        notes.append(f"Not checked: {unchecked}, such as images ({reasons}). See resources.csv.")
    return notes


def _notes_on_discovery(graph: Graph) -> list[str]:
    """What on the site itself keeps pages from being found."""
    notes, metadata = [], graph.metadata
    if routes := list(filter(None, graph.column("hash_route"))):
        which = "The site has only" if len(graph.pages) == 1 else "Some links lead to"
        notes.append(
            f"{which} routes after a #, such as {graph.short(routes[0])}. Search engines ignore "
            "that part of a URL, so what those routes show is neither indexed nor audited. Give "
            "each a path of its own."
        )
    if (
        metadata.source == Source.CRAWL
        and metadata.preflight_done
        and graph.reader.sitemaps().empty
    ):
        notes.append(
            "No sitemap was found, so pages that nothing links to may be missing from the audit. "
            "If the site has one, name it in robots.txt or pass --sitemap."
        )
    return notes
