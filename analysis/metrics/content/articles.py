"""The pages that stand for no other, and the locales that they are in."""

import numpy as np
import pandas as pd

from analysis.metrics.indexability import indexable
from analysis.metrics.locales import locale_folder, meant_language, versions
from analysis.metrics.named_canonicals import canonical_step
from analysis.metrics.rank import ranking
from analysis.metrics.roles.assign import has_role
from analysis.metrics.similarity.duplicates import merges_into
from analysis.metrics.similarity.translations import untranslated_from
from analysis.metrics.structure.navigation import content_links
from analysis.metrics.traffic import visits
from analysis.model.graph import NONE, Graph, cached, numbers
from analysis.model.link_matrix import column_counts
from analysis.model.roles import Role
from crawlgraph.store.links import Ints, Mask


@cached
def copy_of(graph: Graph) -> Ints:
    """Return the page that each copy repeats, or NONE. A twin for another region is no copy."""
    kept, version, folder = merges_into(graph), versions(graph), locale_folder(graph)
    return np.where((version != version[kept]) | (folder == folder[kept]), kept, NONE)


@cached
def originals(graph: Graph) -> Mask:
    """Return the mask of the indexable content pages and listings that stand for no other page."""
    stands_for = (copy_of(graph), untranslated_from(graph), canonical_step(graph))
    is_own = np.all([it == NONE for it in stands_for], axis=0)
    return np.asarray(indexable(graph) & has_role(graph, Role.CONTENT, Role.LISTING) & is_own)


@cached
def articles(graph: Graph) -> Mask:
    """Return the mask of the original content pages, whose own texts are read."""
    return originals(graph) & has_role(graph, Role.CONTENT)


@cached
def article_inlinks(graph: Graph) -> Ints:
    """Return the number of articles whose content links to each URL. Listings link to any page."""
    return column_counts(content_links(graph)[numbers(articles(graph))])


@cached
def articles_by_rank(graph: Graph) -> Ints:
    """Return the articles, the highest-ranked first."""
    pages = numbers(articles(graph))
    rank = np.nan_to_num(ranking(graph).rank[pages]).round(12)
    return pages[np.lexsort((graph.tie_break[pages], -rank))]


@cached
def articles_by_worth(graph: Graph) -> Ints:
    """Return the articles, those with most visits first, and then those with most rank."""
    pages = articles_by_rank(graph)
    return pages[np.argsort(-visits(graph)[pages], kind="stable")]


@cached
def locales(graph: Graph) -> list[Ints]:
    """Return the original pages of each language folder and language, in order."""
    pages = numbers(originals(graph))
    keys = [locale_folder(graph)[pages], meant_language(graph)[pages]]
    return [it.to_numpy(np.int32) for _, it in pd.Series(pages).groupby(keys)]
