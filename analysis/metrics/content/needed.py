"""The pages that a site needs whether or not anybody searches for them."""

import numpy as np
import polars as pl

from analysis.model.graph import Graph, Objects, cached
from crawlgraph.store.links import Mask

_NAMES = (
    r"\b(?:contact\w*|[ck]onta[ck]?t\w*|about(?: us)?$|team$|careers?|jobs|support$|help$|faqs?"
    r"|privacy|terms|conditions|legal\w*|imprint|cookies$|cookies? (?:policy|notice|settings)"
    r"|policy$|policies|disclaimer|disclosure|accessibility|copyright|licen[cs]\w*|gdpr|dmca"
    r"|refunds?|returns|shipping|delivery|warranty|complaints|thank you|unsubscribe|sitemap"
    r"|impressum|datenschutz\w*|agb|widerruf\w*|[uü]e?ber uns|versand\w*|barrierefreiheit"
    r"|mentions l[eé]gales|confidentialit[eé]|cg[uv]|propos|aviso|privacidad\w*|t[eé]rminos"
    r"|condiciones|pol[ií]tica|quienes somos|chi siamo|termini|termos|\w*voorwaarden|privacybeleid"
    r"|polityka|regulamin|контакты|политика|конфиденциальности|оферта)\b"
    r"|お問い?合|プライバ|規約|特定商|会社概要|联系|隐私|条款"
)
"""The last resort. Most such pages are known by the menus that link to them."""
_LONGEST_NAME = 6
_SLUG = r"/([^/?]*?)(?:\.\w+)?/?(?:index\.\w+)?(?:\?|$)"
_TYPES = {"AboutPage", "ContactPage", "FAQPage"}
_OFFERS = {"Product", "ProductGroup", "Offer", "AggregateOffer"}


@cached
def is_for_service(graph: Graph, strictly: bool = False) -> Mask:
    """Return the mask of the pages for contact, help or the law, by their markup or their names.

    `strictly`, a name must begin with such a word, which "Memory-mapped file support" does not.
    """
    pattern = f"^(?:{_NAMES})" if strictly else _NAMES
    found = graph.where("structured_data", _TYPES.intersection)
    slugs = _texts(graph.url[graph.pages]).str.replace("^[^/]*//[^/]*", "").str.extract(_SLUG)
    for names in (slugs, _texts(graph.column("h1")[graph.pages])):
        words = names.str.to_lowercase().str.replace_all(r"[\W_]+", " ").str.strip_chars()
        is_short = words.str.count_matches(" ", literal=True) < _LONGEST_NAME
        found[graph.pages] |= (is_short & words.str.contains(pattern)).fill_null(False).to_numpy()
    return np.asarray(found)


def _texts(values: Objects) -> pl.Series:
    return pl.Series(values.tolist(), dtype=pl.String)


@cached
def is_an_offer(graph: Graph) -> Mask:
    """Return the mask of the pages that sell something, by their structured data."""
    return graph.where("structured_data", _OFFERS.intersection)
