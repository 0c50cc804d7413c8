import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawlgraph.core.text import count_words, shingles, words


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It's a snake_case, 2nd-rate\xa0TEST", "it s a snake case 2nd rate test"),
        ("Привет,МИР — ёж", "привет мир ёж"),
        ("東京タワーへgo。", "東 京 タ ワ ー へ go"),
        ("हिन्दी भाषा", "हिन्दी भाषा"),
        ("ไทย 한국어", "ไ ท ย 한국어"),
    ],
)
def test_words(text, expected):
    assert words(text) == expected.split()


@given(st.text(st.characters(max_codepoint=0xDFF) | st.sampled_from("ab _\u200b…")))
def test_words_are_the_runs_of_letters_marks_and_digits(text):
    kept = "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in text.lower())
    assert words(text) == kept.split()


def test_a_shingle_is_three_words_or_the_whole_of_a_shorter_text():
    assert shingles(["a", "b", "c", "d"]) == {"a b c", "b c d"}
    assert shingles(["a", "b"]) == {"a b"}
    assert shingles([]) == set()


def test_a_huge_text_is_counted_whole_and_compared_by_its_beginning():
    assert count_words("abcdef " * 400_000) == 400_000
    assert count_words("語" * 1_000_001) == 1_000_001
    assert len(words("abcd " * 400_000)) == 200_000
