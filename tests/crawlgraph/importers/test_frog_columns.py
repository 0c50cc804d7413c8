"""Screaming Frog's exports in other languages than English."""

import csv
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawlgraph.errors import OptionError
from crawlgraph.importers.sources import import_files
from crawlgraph.store.snapshot import metadata_of
from tests.rig.runner import Crawled, query

SAMPLES = Path(__file__).with_name("samples")
FRENCH, LINKS, URLS = (
    SAMPLES / f"screaming-frog-{it}.csv" for it in ("interne_tous", "all_inlinks", "internal_all")
)
SHOP = "https://shop.example"
FACTS = (
    "status",
    "title",
    "description",
    "h1",
    "canonical",
    "noindex",
    "redirect_to",
    "word_count",
)


def rewritten(file, path, change):
    rows = list(csv.reader(file.read_text(encoding="utf-8-sig").splitlines()))
    with path.open("w", encoding="utf-8", newline="") as out:
        csv.writer(out).writerows(change(rows))
    return path


def facts(site):
    return {url: [row[name] for name in FACTS] for url, row in site.urls.items()}


def test_french(imported):
    site = imported(FRENCH, origin=SHOP)
    assert facts(site) == {
        "/": [200, "Boutique", "Thés et cafés, livrés chez vous.", "Bienvenue", "/", 0, None, 320],
        "/tea/": [200, "Thés", None, "Tous les thés", "/tea/", 0, None, 250],
        "/cadeaux/": [200, "Cadeaux", "Des idées pour toutes les fêtes.", "Cadeaux", None, 1, None, 90],
        "/the": [301, None, None, None, None, None, "/tea/", None],
        "/gone": [404, *[None] * 7],
    }  # fmt: skip
    metadata = metadata_of(site.db)
    assert ("title" in metadata.fields, "links" in metadata.fields) == (True, False)
    assert metadata.finished == "2026-11-02T09:00:03+00:00"


@pytest.mark.parametrize(
    "header",
    [
        "Adresse,Inhaltstyp,Status-Code,Status,Indexierbarkeit,Indexierbarkeitsstatus,Titel 1,Meta Description 1,H1-1,Meta Robots 1,Canonical-Linkelement 1,Wortanzahl,Crawltiefe,Hash,Weiterleitungs-URL,Weiterleitungstyp",
        "Dirección,Tipo de contenido,Código de respuesta,Respuesta,Indexabilidad,Estado de indexabilidad,Título 1,Meta description 1,H1-1,Meta robots 1,Elemento de enlace canónico 1,Recuento de palabras,Nivel de profundidad,Hash,URL de redirección,Tipo de redirección",
    ],
)
def test_german_and_spanish(imported, tmp_path, header):
    file = rewritten(URLS, tmp_path / "urls.csv", lambda rows: [header.split(","), *rows[1:]])
    site, english = imported(file), imported(URLS)
    assert facts(site) == facts(english)
    assert metadata_of(site.db).fields == metadata_of(english.db).fields


def translated(titles, word):
    """Markup, as `H1-1`, and numbers stay as they are in every language."""
    return [
        re.sub(r"(?i)\b(?!h\d|rel\b|next|robots)[^\W\d]+", f"{word}{'ა' * column}", title)
        for column, title in enumerate(titles)
    ]


@settings(max_examples=15)
@given(st.text("ბგდვზთ", min_size=1, max_size=5), st.sets(st.integers(0, 33), max_size=3))
def test_any_language_gives_the_same_facts_or_says_what_it_lacks(tmp_path_factory, word, dropped):
    folder = tmp_path_factory.mktemp("any")
    import_files([FRENCH], folder / "french.db", {})
    expected = Crawled(folder / "french.db", SHOP)

    def read(name, dropped):
        def change(rows):
            rows[0] = translated(rows[0], word)
            return [[it for at, it in enumerate(row) if at not in dropped] for row in rows]

        import_files([rewritten(FRENCH, folder / f"{name}.csv", change)], folder / name, {})
        return Crawled(folder / name, SHOP)

    assert facts(read("whole", ())) == facts(expected)
    try:
        site = read("part", dropped)
    except OptionError:
        assert dropped & {0, 1, 2}
        return
    # Both columns of directives are read alike, so the loss of one cannot be noticed.
    known = set(metadata_of(site.db).fields) & set(FACTS) - {"redirect_to", "noindex"}
    for url, row in site.urls.items():
        assert {it: row[it] for it in known} == {it: expected.urls[url][it] for it in known}
        assert row["redirect_to"] in (None, expected.urls[url]["redirect_to"])


def test_all_inlinks_in_another_language(imported, tmp_path):
    words = {"Hyperlink": "Kiungo", "Navigation": "Menyu", "Footer": "Chini", "Content": "Makala"}
    paths = {"Navigation": "//body/nav/ul/li[2]/a", "Footer": "//body/div[@id='footer']/a[1]"}

    def change(rows):
        body = [[*row[:12], paths.get(row[13], row[12]), *row[13:]] for row in rows[1:]]
        return [translated(rows[0], "ბ"), *([words.get(it, it) for it in row] for row in body)]

    site, english = imported(rewritten(LINKS, tmp_path / "links.csv", change)), imported(LINKS)
    assert site.urls == english.urls
    assert query(site.db, "SELECT * FROM links") == query(english.db, "SELECT * FROM links")
