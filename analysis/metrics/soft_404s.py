"""Pages that answer 200 but say that there is no page."""

from urllib.parse import unquote

import numpy as np
import polars as pl

from analysis.metrics.similarity.texts import Shingles, jaccard, shingles_of, texts
from analysis.model.graph import NONE, Floats, Graph, cached, numbers
from crawlgraph.core import urls
from crawlgraph.extraction.fingerprint import MINHASH_TYPE, fingerprint
from crawlgraph.store.links import Mask
from crawlgraph.store.metadata import PROBE_PATH

_PHRASES = (
    r"(^|[|:–—·!,.-] |\b(40[04]|page|product|item|article|post|file|content|url|resource|document"
    r"|category|listing|job|event|user|is|was) )(not|nothing( was)?) found(\W*$| ?[|:–—·!,.(]| -"
    r"| (for|on|at|here|error)\b)|\bno such page\b|\bpage (is )?(missing|unavailable)\b",
    r"\b(page|product|item|article|post|content|url)\b.{0,40}\b(no longer (exists|available)"
    r"|does(n['’]t| not) exist|(can['’]t|can ?not|could(n['’]t| not)) be found)",
    r"\b(can['’]t|can ?not|could(n['’]t| not)) find (that|this|the|your) page",
    r"nicht gefunden|seite existiert nicht|niet gevonden|hittades inte|ikke (funnet|fundet)",
    r"ei löy(dy|tynyt)|introuvable|non trouvée?|page n['’]existe pas|non trovat[ao]",
    r"n(o|ão) (se )?(ha |foi )?encontr(ad[ao]|ó)|página (no|não) existe|nu a fost găsit",
    r"nie (została )?(z|od)nalezion[aoy]|nenalezen|nebyla nalezena|nenájden|nem található",
    r"bulunamadı|δεν? βρέθηκε|не найден|не знайден|не е намерен|страница не существует",
    r"غير موجود|לא נמצא|یافت نشد|पेज नहीं मिला|पृष्ठ नहीं मिला|tidak ditemukan|không tìm thấy|ไม่พบ",
    r"見つかりません|ページは存在しません|页面(未找到|不存在)|頁面(未找到|不存在)|找不到(页面|頁面|网页|網頁)",
    r"未找到页面|찾을 수 없",
    # The number alone, or with a word for error: "Item 404" and "Peugeot 404" are pages.
    r"^404( ?[|:–—·!]| -|$)|\| 404( \||$)|\b(error|erreur|fehler|errore?|ошибка|błąd|erro):? 404\b"
    r"|\b404[ -](error|fehler)\b",
)
_WORDING = "|".join(_PHRASES)
_PARTS_OF_EMOJI = "[\ufe0f\u200d]"
"""polars takes them for letters."""

_SHORT = 100
LIKE_THE_PROBE = 0.9
_SCORE_OF_WORDING = 0.9
_SCORE_OF_A_HINT = 0.4


@cached
def says_not_found(graph: Graph) -> Mask:
    """Return the mask of the pages whose title or H1 is worded as an error."""
    says = np.zeros(graph.count, bool)
    # A long page cannot score above the default threshold, so it is read only for a lower one.
    read = graph.is_page & (
        (graph.word_count < _SHORT) | (graph.options.soft_404_threshold < _SCORE_OF_A_HINT)
    )
    for names in (graph.title, graph.column("h1")):
        # polars matches so many alternatives at once, where `re` tries each in turn.
        lower = pl.Series(names[read].tolist(), dtype=pl.String).str.to_lowercase()
        lower = lower.str.replace_all(_PARTS_OF_EMOJI, "")
        says[read] |= lower.str.contains(_WORDING).fill_null(False).to_numpy()
    return says


@cached
def similarity_to_probe(graph: Graph) -> Floats:
    """Return each URL's similarity to the answer for a made-up URL, or 0 if it is far off."""
    similarity = np.zeros(graph.count)
    root, answer = graph.metadata.root, graph.metadata.not_found_text
    if not root or not answer:
        return similarity
    bare = _without_echo(answer, urls.origin(root) + PROBE_PATH)
    probes, hashes = (shingles_of(answer), shingles_of(bare)), fingerprint(bare)
    if hashes.minhash is None or (
        graph.root != NONE and _similarity(graph, graph.root, probes) >= LIKE_THE_PROBE
    ):
        return similarity
    text = texts(graph)
    signature = np.frombuffer(bytes.fromhex(hashes.minhash), MINHASH_TYPE)
    # An echoed path is most of a short answer, so there the estimate says little.
    close = (text.minhash == signature).mean(axis=1) >= (0.1 if hashes.word_count < 50 else 0.4)
    worded = numbers((text.number != NONE) & (graph.word_count < 2 * hashes.word_count + 50))
    for page in worded[close[text.number[worded]]].tolist():
        similarity[page] = _similarity(graph, page, probes)
    return similarity


def _similarity(graph: Graph, page: int, probes: tuple[Shingles, Shingles]) -> float:
    if graph.word_count[page] == 0:
        return 0.0
    bare = shingles_of(_without_echo(graph.text(page), graph.url[page]))
    return max(jaccard(texts(graph).shingles(page), probes[0]), jaccard(bare, probes[1]))


def _without_echo(text: str, url: str) -> str:
    """Error pages often quote the address that was asked for."""
    path = urls.path(url)
    for echo in (url, urls.path_and_query(url), path, path.strip("/")):
        for form in (echo, unquote(echo)):
            if form and form in text:
                return text.replace(form, " ")
    return text


@cached
def soft_404_score(graph: Graph) -> Floats:
    """Return a score from 0 to 1 for each URL. The root always has 0."""
    wording = says_not_found(graph) * np.where(
        graph.word_count < _SHORT, _SCORE_OF_WORDING, _SCORE_OF_A_HINT
    )
    similarity = similarity_to_probe(graph)
    scores = np.maximum(
        wording, np.where(similarity >= LIKE_THE_PROBE, similarity, 0.8 * similarity)
    )
    scores[np.arange(graph.count) == graph.root] = 0
    return np.asarray(scores)


@cached
def is_soft_404(graph: Graph) -> Mask:
    """Return the mask of the pages that score above the `soft_404_threshold` option."""
    return soft_404_score(graph) > graph.options.soft_404_threshold
