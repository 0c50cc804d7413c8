"""Pairs of an old page and a new one that may be the same, with how alike they are."""

from collections.abc import Callable, Iterator
from urllib.parse import unquote

import numpy as np
import pandas as pd

from analysis.metrics.locales import locale_folder, meant_language
from analysis.metrics.repeats import without_site_name
from analysis.metrics.roles.assign import has_role
from analysis.metrics.roles.own_text import own_text, own_texts
from analysis.metrics.successors.identifiers import codes_in, declared_codes, pages_by_code
from analysis.metrics.successors.terms import Corpus, Lengths, Vectors, vectors
from analysis.model.graph import Graph, Objects
from analysis.model.issues import TEXT
from analysis.model.roles import Role
from analysis.model.url_spelling import meaningful_parameters, stem
from crawlgraph.store.links import Ints

Pages = tuple[Graph, Ints]
"""A crawl, and the numbers of some of its pages."""

_TERMS_OF_ALL_TEXTS = 10_000_000
"""The larger a site, the fewer terms of each long text are kept."""
_FEWEST_TERMS = 64
_CANDIDATES = 4
"""For each old page, by each kind of similarity."""
_MOST_WITH_A_CODE = 30
"""The translations of a product share its code."""


def candidate_pairs(old: Pages, new: Pages) -> pd.DataFrame:
    """Return a row for each pair, whose `old` and `new` are places in the two arrays of pages.

    `words`, `phrases`, `name` and `path` are similarities from 0 to 1, or NaN where a page has
    nothing to compare. `code` is an identifier that both have, or None. The rest are true or false:
    `same_path`, `is_code_declared` (in the markup of both, not only in a URL), `other_code`,
    `other_language`, `other_region` and `other_role`.
    """
    similarities = _similarities(old, new)
    paths = [np.array(list(map(_path, graph.url[pages])), object) for graph, pages in (old, new)]
    codes = [_codes(*it) for it in (old, new)]
    shared = dict(_sharing_a_code(*codes))
    found = [
        *(np.column_stack(it.nearest(_CANDIDATES)) for it in similarities.values()),
        _with_equal_keys(*paths),
        np.array(list(shared), np.int32).reshape(-1, 2),
    ]
    pairs = pd.DataFrame(np.concatenate(found), columns=["old", "new"], dtype=np.int32)
    pairs = pairs.drop_duplicates().sort_values(["old", "new"], ignore_index=True)
    one, other = pairs["old"].to_numpy(), pairs["new"].to_numpy()

    def of_both(values: Callable[[Graph], np.ndarray]) -> list[np.ndarray]:
        return [values(old[0])[old[1]][one], values(new[0])[new[1]][other]]

    code = np.array(list(map(shared.get, zip(one.tolist(), other.tolist(), strict=True))), object)
    declares = of_both(lambda graph: graph.column("identifiers").astype(bool))
    return pairs.assign(
        **{name: it.cosines(one, other) for name, it in similarities.items()},
        code=pd.Series(code, dtype=object),
        same_path=paths[0][one] == paths[1][other],
        is_code_declared=declares[0] & declares[1] & code.astype(bool),
        other_code=declares[0] & declares[1] & ~code.astype(bool),
        other_language=_differ(*of_both(meant_language)),
        other_region=_differ(*of_both(_region)),
        other_role=np.not_equal(*of_both(lambda graph: has_role(graph, Role.CONTENT))),
    )


def _similarities(old: Pages, new: Pages) -> dict[str, Vectors]:
    def by(
        reader: Callable[[Graph], Callable[[int], str]], terms: int, *kinds: Lengths
    ) -> list[Vectors]:
        one, other = (Corpus(pages.tolist(), reader(graph)) for graph, pages in (old, new))
        return vectors(one, other, terms, kinds)

    of_a_text = max(_TERMS_OF_ALL_TEXTS // max(len(old[1]), len(new[1])), _FEWEST_TERMS)
    words, phrases = by(_text_reader, of_a_text, (1,), (3,))
    # Pairs of words tell "1.2" from "2.1".
    (name,), (path,) = (by(it, _FEWEST_TERMS, (1, 2)) for it in (_name_reader, _path_reader))
    return {"words": words, "phrases": phrases, "name": name, "path": path}


def _text_reader(graph: Graph) -> Callable[[int], str]:
    """A listing is known by what it lists, and so by all of its text."""
    if not TEXT.are_met(graph):
        return lambda _: ""
    own = own_texts(graph)
    is_its_own = has_role(graph, Role.CONTENT) & (own.words > own.borrowed_words)
    return lambda page: own_text(graph, page) if is_its_own[page] else graph.text(page)


def _name_reader(graph: Graph) -> Callable[[int], str]:
    title, h1 = without_site_name(graph.title), graph.column("h1")
    return lambda page: " ".join(dict.fromkeys(filter(None, [title[page], h1[page]])))


def _path_reader(graph: Graph) -> Callable[[int], str]:
    return lambda page: _path(graph.url[page])


def _path(url: str) -> str:
    """Without what a new system may spell otherwise: letter case, extension and last slash."""
    query = "&".join(map("=".join, sorted(meaningful_parameters(url))))
    return f"/{'/'.join(stem(url))}?{unquote(query)}"


def _region(graph: Graph) -> Objects:
    """The country of a folder such as /en-gb/, or else of a `lang` such as en-GB."""
    code, names = pd.factorize(
        np.where(locale_folder(graph) == "", graph.column("language"), locale_folder(graph))
    )
    return np.array([*(it.strip()[3:].lower() for it in names), ""], object)[code]


def _differ(one: Objects, other: Objects) -> np.ndarray:
    return (one != other) & (one != "") & (other != "")


def _codes(graph: Graph, pages: Ints) -> dict[str, list[int]]:
    """By identifier, the places in `pages` that have it in their markup or their URL."""
    declared = declared_codes(graph, pages.tolist())
    return pages_by_code(
        {
            place: codes_in(graph.url[page]) | declared.get(page, set())
            for place, page in enumerate(pages.tolist())
        }
    )


def _sharing_a_code(
    old: dict[str, list[int]], new: dict[str, list[int]]
) -> Iterator[tuple[tuple[int, int], str]]:
    for code in sorted(old.keys() & new.keys()):
        if max(len(old[code]), len(new[code])) <= _MOST_WITH_A_CODE:
            yield from (((one, other), code) for one in old[code] for other in new[code])


def _with_equal_keys(old: Objects, new: Objects) -> np.ndarray:
    one, other = (pd.DataFrame({"key": it}).reset_index() for it in (old, new))
    return (
        one.merge(other.groupby("key").head(_CANDIDATES), on="key").drop(columns="key").to_numpy()
    )
