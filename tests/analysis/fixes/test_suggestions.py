import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from analysis.fixes.suggestions.mentions import _Finder
from analysis.fixes.suggestions.sentences import Sentences
from tests.rig.files import stored
from tests.rig.sites import NOINDEX, a, page, prose

TEA = "leaves steeping kettle aroma"


def about(seed, sentence="", *links, **more):
    return page(*links, text=f"{prose(seed)} {TEA}.</p><p>{sentence}", **more)


def test_a_mention_without_a_link_is_suggested_and_can_be_simulated(tmp_path, cli):
    mention = "We like cold brewing on hot days."
    routes = {
        "/cold": about(0, title="Cold Brewing | Shop", h1="Cold brewing"),
        "/mentions": about(1, f"It is summer. {mention} Try it!"),
        "/links": about(2, mention, "/cold"),
        "/links-elsewhere": about(3, f"Do buy a {a('/kit', 'cold brewing kit')} from us today."),
        "/part-of-a-word": about(4, "They say that scold brewings are something else."),
        "/heading": about(5, "Cold brewing"),
        "/hidden": about(6, mention, head=NOINDEX),
        "/kit": page(),
        "/緑茶": page(text=f"{prose(7)} 煎茶 玉露", h1="緑茶の淹れ方"),
        "/japanese": page(text=f"{prose(8)} 煎茶 玉露</p><p>今日は緑茶の淹れ方を学びます。次へ。"),
    }
    routes["/%E7%B7%91%E8%8C%B6"] = routes.pop("/緑茶")
    routes |= {f"/other{number}": page() for number in range(30)}
    site = stored({"/": page(nav=list(routes))} | routes, tmp_path / "site.db")
    rows = {row["source"]: row for row in site.report("suggestions")}
    assert {source: (row["anchor"], row["sentence"]) for source, row in rows.items()} == {
        "/mentions": ("cold brewing", mention),
        "/japanese": ("緑茶の淹れ方", "今日は緑茶の淹れ方を学びます。"),
    }
    assert rows["/mentions"]["target"] == "/cold"
    assert rows["/mentions"]["gain"] > 0

    cli("analyze", site.db, "--out", "out")
    assert (
        "Winners: 2 pages" in cli("simulate", site.db, "out/suggestions.csv", "--out", "out").stdout
    )


@pytest.mark.parametrize(
    ("phrase", "code", "sentence"),
    [
        ("ensurepip", "python -m ensurepip --default-pip", "Run ensurepip with the --user option."),
        ("pg am", "FROM pg_am am, pg_opclass opc", "The methods are listed in pg_am"),
        ("distutils", "Write to distutils-sig@python.org for help.", "We no longer use distutils."),
        ("venv", "It is at https://example.com/venv for now.", "Make one with venv (or by hand)."),
        ("pip", "You can also pass --default-pip to it.", "A pip-based install works too."),
    ],
)
def test_no_anchor_is_placed_in_code_or_an_address(phrase, code, sentence):
    assert Sentences(f"{code}\n{sentence}", []).find(tuple(phrase.split()))[1] == sentence


WORDS = st.integers(1, 4)


@given(
    st.sets(st.lists(WORDS, min_size=1, max_size=4).map(tuple), min_size=1),
    st.lists(WORDS, max_size=30),
)
def test_the_finder_equals_a_plain_search_for_the_longest_phrases(phrases, words):
    phrases, covered, expected = sorted(phrases), set(), set()
    for length in (4, 3, 2, 1):
        found = [
            at for at in range(len(words) - length + 1) if tuple(words[at : at + length]) in phrases
        ]
        expected |= {
            (at, tuple(words[at : at + length]))
            for at in found
            if not {at, at + length - 1} <= covered
        }
        covered |= {at + offset for at in found for offset in range(length)}
    places, which = _Finder([np.array(it, np.int32) for it in phrases]).find(
        np.array([*words, 9], np.int32)
    )
    assert {(at, phrases[it]) for at, it in zip(places, which, strict=True)} == expected
