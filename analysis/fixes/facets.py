"""For each parameter that sorts or filters, a rule for robots.txt that is tested first."""

from collections.abc import Iterator
from functools import partial
from urllib.parse import unquote

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from analysis.fixes.fix import Fix, Words
from analysis.fixes.wording import not_reported
from analysis.metrics.facets import open_facets
from analysis.metrics.indexability import indexable
from analysis.metrics.named_canonicals import canonical_step
from analysis.metrics.parameters import parameters
from analysis.metrics.rank import ranking
from analysis.metrics.reach import click_depth, depth_over, page_links
from analysis.metrics.roles.assign import has_role
from analysis.metrics.roles.views import plain_page
from analysis.metrics.traffic import visits
from analysis.model.graph import NONE, Graph
from analysis.model.issues import Issue
from analysis.model.roles import LANDING_PAGES
from analysis.model.tickets import Action, Priority
from crawlgraph.core.text import counted
from crawlgraph.extraction.robots import GOOGLEBOT, RobotsTxt
from crawlgraph.store.links import Ints


def facet_fixes(graph: Graph, issue: Issue, rows: pd.DataFrame) -> Iterator[Fix]:
    """Yield a fix for each of these parameters."""
    for name, crawlable in open_facets(graph).items():
        if unquote(name) not in set(rows["detail"]):
            continue
        is_indexed = indexable(graph)[crawlable] & (canonical_step(graph)[crawlable] == NONE)
        # Those that have a page, and so a plain page to name, come first.
        listed = crawlable[np.argsort(~graph.is_page[crawlable], kind="stable")]
        plain = plain_page(graph)[listed]
        rules = [f"Disallow: /*{mark}{name}=" for mark in "?&"]
        is_safe = _blocks_no_content(graph, rules, parameters(graph)[name].urls)
        needs_canonicals = bool(is_indexed.any())
        otherwise = Action.BLOCK_CRAWLING if is_safe else Action.EDIT_TEMPLATE
        yield Fix(
            Action.SET_CANONICAL if needs_canonicals else otherwise,
            issue,
            Priority.MEDIUM,
            list(zip(graph.url[listed], graph.urls_of(plain), strict=True)),
            np.nansum(ranking(graph).rank[np.unique([*listed, *plain[plain != NONE]])]),
            listed,
            visits(graph, landed=True)[listed].sum(),
            partial(_words, name, rules if is_safe else [], needs_canonicals),
            pattern=(f"{graph.origin}/*{name}=*", None),
        )


def _blocks_no_content(graph: Graph, rules: list[str], having: Ints) -> bool:
    """Whether every wanted page stays crawlable, and within reach of links, under these rules."""
    robots = RobotsTxt("\n".join(["User-agent: *", *rules]).encode(), GOOGLEBOT)
    closed = np.zeros(graph.count, bool)
    closed[having] = [not robots.allows(url) for url in graph.url[having]]
    is_content = indexable(graph) & has_role(graph, *LANDING_PAGES)
    if (closed & (is_content | graph.in_sitemap | (visits(graph, landed=True) > 0))).any():
        return False
    open_links = csr_array(page_links(graph).multiply(~closed[:, None]))
    open_links.eliminate_zeros()
    depth = depth_over(graph, open_links)
    return not (is_content & np.isnan(depth) & ~np.isnan(click_depth(graph))).any()


def _words(name: str, rules: list[str], needs_canonicals: bool, graph: Graph, fix: Fix) -> Words:
    effect, example = parameters(graph)[name].effect, graph.short(fix.urls[0][0])
    steps = [
        f"The parameter {unquote(name)} only {effect} a list, and links lead to at least "
        f"{counted(len(fix.urls), 'URL')} with it, such as {example}."
    ]
    if needs_canonicals:
        steps.append("Give these URLs the plain list as their canonical.")
    if rules:
        when = "Once they have left the search results, add" if needs_canonicals else "Add"
        steps.append(
            f"{when} the lines “{rules[0]}” and “{rules[1]}” to each group in robots.txt. Tested "
            "against this crawl, they block no content and cut no page off."
        )
    else:
        steps.append(
            "Do not block them in robots.txt yet: the rule would also hit pages that are wanted, "
            "or the only way to some. Give those pages plain URLs and links first."
        )
    check = f"robots.txt blocks {example}, and not the plain list." if rules else not_reported(fix)
    return Words(
        f"Keep search engines out of the {unquote(name)} URLs",
        " ".join(steps),
        fix.issue.why,
        check,
    )
