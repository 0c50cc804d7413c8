import pytest

from crawlgraph.core.declarations import parse_options
from crawlgraph.core.options import CrawlOptions
from crawlgraph.errors import OptionError
from tests.rig.sites import page


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"max_page": "5"}, "Unknown option 'max_page'. Did you mean 'max_pages'?"),
        ({"max_pages": "ten"}, "max_pages must be a whole number of 1 or more, not 'ten'"),
        ({"urls": "nothing.txt"}, "Cannot read nothing.txt"),
    ],
)
def test_a_bad_option_is_refused_before_any_request(serve, crawl, given, message):
    server = serve({"/": page()})
    site = crawl(server, exits=2, **given)
    assert message in site.log
    assert site.log.count("\n") == 1
    assert server.seen == []
    assert not site.db.exists()


@pytest.mark.parametrize(
    "given",
    [
        {"start": "ftp://host/"},
        {"start": "file:///folder"},
        {"start": "two words"},
        {"start": "/path"},
        {"max_pages": "0"},
        {"max_pages": ["1", "2"]},
        {"delay": "nan"},
        {"order": "random"},
        {"subdomains": "perhaps"},
        {"exclude": "(unclosed"},
        {"content": "div >"},
        {"extract": "no name"},
        {"extract": "price=//["},
        {"extract": ["a=b", "a=i"]},
        {"header": "no colon"},
        {"user_agent": "two\rlines"},
    ],
)
def test_an_ill_typed_value_names_its_option(given):
    with pytest.raises(OptionError, match=next(iter(given))):
        parse_options(CrawlOptions, {"start": "example.test"} | given)


@pytest.mark.parametrize(
    ("typed", "tried"),
    [
        ("example.test", ["https://example.test/", "http://example.test/"]),
        (" Example.test/a b ", ["https://example.test/a%20b", "http://example.test/a%20b"]),
        ("localhost:8000", ["http://localhost:8000/", "https://localhost:8000/"]),
        ("example.test:80", ["http://example.test/"]),
        ("HTTP://example.test#top", ["http://example.test/"]),
    ],
)
def test_what_a_typed_start_may_mean(typed, tried):
    assert parse_options(CrawlOptions, {"start": typed}).start_urls == tried
