"""Pages that answer 200 but say that there is no page."""

import re
from collections.abc import Sequence
from urllib.parse import unquote

import numpy as np
import pandas as pd
import polars as pl

from analysis.metrics.similarity.texts import Shingles, jaccard, shingles_of, texts
from analysis.model.graph import NONE, Floats, Graph, cached, numbers
from analysis.model.url_spelling import locale_and_rest
from crawlgraph.core import urls
from crawlgraph.core.text import count_words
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
_IS_GONE = "|".join(
    (
        r"\b(this|that|requested|looking for)\b.{0,40}\b(no longer (exists|available)"
        r"|has been (removed|deleted)|"
        r"does(n['’]t| not) exist|(can['’]t|can ?not|could(n['’]t| not)) be found)",
        r"nicht mehr (verfügbar|erhältlich)|existiert nicht mehr|niet meer (beschikbaar|leverbaar)",
        r"n['’](est plus disponible|existe plus)|ya no (está disponible|existe)",
        r"non è più disponibile",
        r"não está mais disponível|já não está disponível|больше не ?(доступ|существует)",
    )
)
"""Said of anything. A real page may say it of one size or offer, so it must be all that is said."""
_PARTS_OF_EMOJI = "[\ufe0f\u200d]"
"""polars takes them for letters."""

_HOME_NAMES: tuple[list[str], ...] = ([], ["index"], ["default"], ["home"])
_PATH_PARAMETERS = re.compile(r";[^/?]*")

_SHORT = 100
_ONE_MESSAGE = 30
"""The words of an apology, with a heading and a way back."""
_SHELL = 10
"""With fewer words, a home page that every path answers with is a shell that scripts fill."""
LIKE_THE_PROBE = 0.9
_SCORE_OF_WORDING = 0.9
_SCORE_OF_A_HINT = 0.4


@cached
def says_not_found(graph: Graph) -> Mask:
    """Return the mask of the pages whose title, H1 or whole text is worded as an error."""
    says = np.zeros(graph.count, bool)
    # A long page cannot score above the default threshold, so it is read only for a lower one.
    read = graph.is_page & (
        (graph.word_count < _SHORT) | (graph.options.soft_404_threshold < _SCORE_OF_A_HINT)
    )
    for names in (graph.title, graph.column("h1")):
        says[read] |= _matches(names[read].tolist(), _WORDING)
    return says | _says_nothing_else(graph)


def are_worded_as_errors(names: Sequence[Sequence[str]], word_counts: Sequence[int]) -> Mask:
    """Return which pages outside a crawl are short, and have an error for a title or an H1."""
    page = np.repeat(np.arange(len(names)), list(map(len, names)) or 0)
    worded = page[_matches([it for its in names for it in its], _WORDING)]
    return np.isin(np.arange(len(names)), worded) & (np.array(word_counts) < _SHORT)


def _matches(phrases: list[str], wording: str) -> Mask:
    """polars matches so many alternatives at once, where `re` tries each in turn."""
    lower = pl.Series(phrases, dtype=pl.String).str.to_lowercase()
    lower = lower.str.replace_all(_PARTS_OF_EMOJI, "")
    return lower.str.contains(wording).fill_null(False).to_numpy()


def _says_nothing_else(graph: Graph) -> Mask:
    """The pages that have most of their few words in lines that are worded as an error."""
    hashes = graph.column("content_hash")
    pages = numbers(graph.is_page & (graph.word_count < _ONE_MESSAGE) & hashes.astype(bool))
    text_of_page, _ = pd.factorize(hashes[pages])
    firsts = pages[np.unique(text_of_page, return_index=True)[1]]
    split = [graph.text(page).splitlines() for page in firsts.tolist()]
    lines = [line for text in split for line in text]
    text_of_line = np.repeat(np.arange(len(split)), np.array(list(map(len, split)), int))
    # Under a heading of its own, "the file is not found" is the page's subject.
    has_no_heading = ~graph.column("h1")[firsts].astype(bool)
    worded = numbers(
        _matches(lines, _IS_GONE) | (_matches(lines, _WORDING) & has_no_heading[text_of_line])
    )
    words = np.bincount(text_of_line[worded], [count_words(lines[it]) for it in worded], len(split))
    says = np.zeros(graph.count, bool)
    says[pages] = 2 * words[text_of_page] > graph.word_count[pages]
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
    if hashes.minhash is None:
        return similarity
    text = texts(graph)
    signature = np.frombuffer(bytes.fromhex(hashes.minhash), MINHASH_TYPE)
    # An echoed path is most of a short answer, so there the estimate says little.
    close = (text.minhash == signature).mean(axis=1) >= (0.1 if hashes.word_count < 50 else 0.4)
    worded = numbers((text.number != NONE) & (graph.word_count < 2 * hashes.word_count + 50))
    for page in worded[close[text.number[worded]]].tolist():
        similarity[page] = _similarity(graph, page, probes)
    for home in {graph.root, graph.number(f"{graph.origin}/")} - {NONE}:
        if similarity[home] >= LIKE_THE_PROBE:
            alike = numbers(similarity > 0)
            similarity[alike] *= [_is_unknown_path(graph, page, home) for page in alike.tolist()]
    return similarity


def _is_unknown_path(graph: Graph, page: int, home: int) -> bool:
    """Whether a page like the home page, on a site that answers any path with it, is no page."""
    url, home_url = (_PATH_PARAMETERS.sub("", graph.url[it]) for it in (page, home))
    path, home_path = locale_and_rest(url)[1], locale_and_rest(home_url)[1]
    names_home = path in _HOME_NAMES or any(path == home_path + name for name in _HOME_NAMES)
    has_own_title = graph.title[page] != graph.title[home]
    return not (names_home or has_own_title or graph.word_count[home] < _SHELL)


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
    scores[graph.is_root] = 0
    return np.asarray(scores)


@cached
def is_soft_404(graph: Graph) -> Mask:
    """Return the mask of the pages that score above the `soft_404_threshold` option."""
    return soft_404_score(graph) > graph.options.soft_404_threshold
