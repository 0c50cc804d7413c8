"""The pages that a site needs whether or not anybody searches for them."""

import re

import numpy as np

from analysis.metrics.wanted import is_in_a_menu
from analysis.model.columns import mask_by_value
from analysis.model.graph import Graph, cached
from analysis.model.url_spelling import stem
from crawlgraph.core import text
from crawlgraph.store.links import Ints, Mask

_NAMES = re.compile(
    r"\b(?:contact\w*|[ck]onta[ck]?t\w*|about(?: us)?$|team$|careers?|jobs|support$|help$|faqs?"
    r"|privacy|terms|conditions|legal\w*|imprint|cookies? (?:policy|notice|settings)|cookies$"
    r"|policy|policies|disclaimer|disclosure|accessibility|copyright|licen[cs]\w*|gdpr|dmca"
    r"|refunds?|returns|shipping|delivery|warranty|complaints|thanks?|unsubscribe|sitemap"
    r"|impressum|datenschutz\w*|agb|widerruf\w*|[uü]e?ber uns|versand\w*|barrierefreiheit"
    r"|mentions l[eé]gales|confidentialit[eé]|cg[uv]|propos|aviso|privacidad\w*|t[eé]rminos"
    r"|condiciones|pol[ií]tica|quienes somos|chi siamo|termini|termos|\w*voorwaarden|privacybeleid"
    r"|polityka|regulamin|контакты|политика|конфиденциальности|оферта)\b"
    r"|お 問 い 合|プ ラ イ バ|規 約|特 定 商|会 社 概 要|联 系|隐 私|条 款"
)
"""The last resort. Most such pages are known by the menus that link to them."""
_LONGEST_NAME = 5
_TYPES = {"AboutPage", "ContactPage", "FAQPage"}
_OFFERS = {"Product", "ProductGroup", "Offer", "AggregateOffer"}


def _has_a_type(graph: Graph, types: set[str]) -> Mask:
    return graph.where("structured_data", types.intersection)


def is_needed(graph: Graph, pages: Ints) -> Mask:
    """Return which of these pages are the home page, in a menu, or for contact or the law."""

    def is_a_needed_name(name: str) -> bool:
        words = text.words(name)
        is_short = len(words) <= _LONGEST_NAME or len(name) <= 2 * len(words)
        return is_short and bool(_NAMES.search(" ".join(words)))

    slugs = np.array(["".join(stem(url)[-1:]) for url in graph.url[pages]], object)
    by_name = [mask_by_value(it, is_a_needed_name) for it in (slugs, graph.column("h1")[pages])]
    by_place = (graph.is_root | is_in_a_menu(graph))[pages]
    return np.any([*by_name, by_place, _has_a_type(graph, _TYPES)[pages]], axis=0)


@cached
def is_an_offer(graph: Graph) -> Mask:
    """Return the mask of the pages that sell something, by their structured data."""
    return _has_a_type(graph, _OFFERS)
