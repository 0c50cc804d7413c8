import pytest
import turbohtml

from crawlgraph.extraction.dates import read_dates
from crawlgraph.extraction.structured_data import read_structured_data

LD = '<script type="application/ld+json">%s</script>'


@pytest.mark.parametrize(
    ("html", "days"),
    [
        (
            LD
            % '{"@graph": [{"datePublished": "2020-01-02T23:00:00Z", "dateModified": "2021-03-04"}]}',
            ("2020-01-02", "2021-03-04"),
        ),
        (LD % '{"@type": "Article", "comment": {"datePublished": "2020-01-02"}}', (None, None)),
        (
            '<div itemscope itemtype="https://schema.org/Article"><time itemprop="datePublished" datetime="2020-01-02">',
            ("2020-01-02", None),
        ),
        (
            '<meta property="article:published_time" content="2020-01-02"><meta name="DCTERMS.issued" content="2022-01-02">',
            ("2022-01-02", None),
        ),
        (
            '<article><time class="entry-date published" datetime="2020-01-02"></time><time class="updated" datetime="2020-05-06">',
            ("2020-01-02", "2020-05-06"),
        ),
        (
            '<article><time datetime="2020-01-02"></time></article><aside><time datetime="2024-01-01">',
            ("2020-01-02", None),
        ),
        ('<article><time datetime="2020-01-02"></time><time datetime="2021-01-02">', (None, None)),
        (LD % '{"datePublished": "1970-01-01", "dateModified": "2020-13-45"}', (None, None)),
    ],
)
def test_the_days_that_a_page_gives_for_itself(html, days):
    dom = turbohtml.parse(html)
    assert read_dates(dom, read_structured_data(dom)) == days
