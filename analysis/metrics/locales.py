"""The language folders of a site, such as `/de/` and `/en-gb/`."""

import numpy as np
import pandas as pd
import polars as pl
from scipy.sparse.csgraph import connected_components

from analysis.metrics.alternates import hreflang_family
from analysis.model.graph import Graph, Objects, cached, numbers
from analysis.model.iso_codes import COUNTRIES, LANGUAGES
from crawlgraph.core.shortest_paths import edges
from crawlgraph.store.links import Ints

_FOLDER = r"(?i)^[^/]*//[^/]*/([a-z]{2}(?:[-_][a-z]{2,4})?)(?:[/?]|$)"


@cached
def locale_folder(graph: Graph) -> Objects:
    """Return each URL's language folder as it is spelled, such as "pt-BR", or else ""."""
    folders = pl.Series(graph.url, dtype=pl.String).str.extract(_FOLDER).fill_null("")
    code, names = pd.factorize(folders.to_numpy())
    declared = _folders_that_declare(graph, np.asarray(names, object)[code])
    likely = [it for it in names if it in declared or language_name(it) or _is_a_country(it)]
    # By itself, a folder such as /it/ or /tv/ is as likely to be a subject.
    kept = set(likely) if len(likely) > 1 else declared
    return np.array([it if it in kept else "" for it in names], object)[code]


def _folders_that_declare(graph: Graph, folder: Objects) -> set[str]:
    """Those in which some page says that it is in the folder's language."""
    pages = numbers(graph.is_page & folder.astype(bool))
    pairs = set(zip(folder[pages], declared_language(graph)[pages], strict=True))
    return {name for name, language in pairs if name[:2].lower() == language}


def _is_a_country(code: str) -> bool:
    return code[:2].lower() in COUNTRIES


def language_name(code: str) -> str | None:
    """Return the English name of the language that a code such as "pt-BR" begins with, if any."""
    return LANGUAGES.get(code[:2].lower())


@cached
def declared_language(graph: Graph) -> Objects:
    """Return the two letters of the language that each page says that it is in, or else ""."""
    code, names = pd.factorize(graph.column("language"))
    return np.array([*(it.strip()[:2].lower() for it in names), ""], object)[code]


@cached
def meant_language(graph: Graph) -> Objects:
    """Return the two letters of each URL's language folder, or else of what its page declares.

    A folder such as /uk/ whose pages all declare another language is a country's.
    """
    folder, declared = locale_folder(graph), declared_language(graph)
    code, names = pd.factorize(folder)
    by_folder = np.array([it[:2].lower() for it in names], object)[code]
    languages = _folders_that_declare(graph, folder)
    is_a_language = np.array([it in languages for it in names], bool)[code]
    return np.where(is_a_language | (declared == ""), by_folder, declared)


def expected_language(graph: Graph) -> tuple[Objects, Objects]:
    """Return the two letters that each page's `lang` should have, or "", and what says so.

    That is the one language for which its hreflang names it, or else that of a language's folder.
    """
    folder = locale_folder(graph)
    is_a_language = pd.Index(folder).isin(_folders_that_declare(graph, folder))
    code, names = pd.factorize(folder)
    expected = np.where(is_a_language, np.array([it[:2].lower() for it in names], object)[code], "")
    evidence = np.full(graph.count, "its folder", object)
    own = graph.hreflang.query("page == target")
    own = own.assign(code=own["code"].str.lower().str.extract("^([a-z]{2})(?:-|$)", expand=False))
    named = own.dropna().groupby("page")["code"].agg(["nunique", "first"])
    pages, is_one = named.index.to_numpy(np.int32), (named["nunique"] == 1).to_numpy(bool)
    expected[pages[is_one]], evidence[pages[is_one]] = named["first"][is_one], "its hreflang"
    return expected, evidence


@cached
def versions(graph: Graph) -> Ints:
    """Return a label for each URL, which a page shares with its versions in other languages.

    Those name each other in hreflang, or have the same path in another language folder.
    """
    family, folder = hreflang_family(graph), locale_folder(graph)
    if not folder.any():
        return family
    rest = [
        it.replace(f"/{name}", "", 1) if name else it
        for it, name in zip(graph.url, folder, strict=True)
    ]
    path = pd.factorize(np.array(rest, object))[0].astype(np.int32) + graph.count
    joined = connected_components(edges(family, path, 2 * graph.count), directed=False)[1]
    return np.asarray(joined[family], np.int32)


@cached
def claim_to_be_original(graph: Graph) -> Ints:
    """Return how well each page suits as the original of a text that several languages have.

    It is 0 if the page declares another language than its folder's, 2 in the root's, and else 1.
    """
    meant, declared = meant_language(graph), declared_language(graph)
    agrees = (declared == "") | (declared == meant)
    return np.asarray(agrees * (1 + (meant == meant[graph.root])), np.int32)
