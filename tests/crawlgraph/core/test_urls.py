from hypothesis import given, settings
from hypothesis import strategies as st

from crawlgraph.core import urls

PIECES = ["/", "//", ".", "..", "a", "É", "?", "#", ":", "\\", "%2e", "@", " ", "http:", "https://"]
BASES = [
    "http://one.test/",
    "https://one.test/",
    "http://one.test:81/a/b",
    "http://one.test/a/",
    "http://one.test/a/c?next=/x/y",
    "http://one.test/a/d?",
]


def outcome(resolve, href, base):
    try:
        return resolve(href, base)
    except ValueError:
        return ValueError


@settings(max_examples=600)
@given(st.lists(st.sampled_from(PIECES), max_size=5).map("".join))
def test_a_remembered_link_leads_where_it_would_on_any_page(href):
    for base in BASES:
        assert outcome(urls.resolve_link, href, base) == outcome(urls.resolve, href, base)
