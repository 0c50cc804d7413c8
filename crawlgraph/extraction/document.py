"""What a page says about itself."""

from turbohtml import Element

from crawlgraph.core import limits, selectors
from crawlgraph.core.items import Document, Link
from crawlgraph.core.options import CrawlOptions
from crawlgraph.extraction import directives
from crawlgraph.extraction.accessible_names import Names
from crawlgraph.extraction.dates import read_dates
from crawlgraph.extraction.head import read_head
from crawlgraph.extraction.headers import Headers
from crawlgraph.extraction.layout import form_fields, layout
from crawlgraph.extraction.links import read_ids, read_links
from crawlgraph.extraction.main_text import content_holders, main_text
from crawlgraph.extraction.positions import marked_parts
from crawlgraph.extraction.resources import read_resources
from crawlgraph.extraction.rich_results import markup_faults, named_urls
from crawlgraph.extraction.structured_data import identifiers, read_structured_data
from crawlgraph.extraction.tree import Tree

_WITHOUT_ALT = (
    "img:not([alt], [aria-label], [aria-labelledby], [aria-hidden=true], [role=presentation],"
    ' [role=none], [width="1"], [width="0"], [hidden])'
)
_EMBEDDED = (
    ":is(img, script, iframe, audio, video, source, embed)[src], link[rel~=stylesheet i][href]"
)
_MOST_EXAMPLES = 100
_MOST_PICTURES = 10


def read_document(
    tree: Tree, headers: Headers, options: CrawlOptions
) -> tuple[Document, list[Link]]:
    """Return what the page says, and its links. This takes the tree apart."""
    dom = tree.dom
    document = Document(text="")
    robots = read_head(document, tree, headers)
    h1_elements = dom.select("h1")[:_MOST_EXAMPLES]
    headings = list(filter(None, map(Names(dom).of, h1_elements)))
    document.layout = layout(h1_elements[0] if h1_elements else None)
    document.h1, document.h1_count = next(iter(headings), None), len(headings)
    data = read_structured_data(dom)
    document.structured_data, document.invalid_json_ld = data.types, data.invalid_json_ld
    document.markup_faults = markup_faults(data)[:_MOST_EXAMPLES]
    document.identifiers = identifiers(data)[:_MOST_EXAMPLES]
    document.published, document.modified = read_dates(dom, data)
    document.has_scripts = any(map(_is_a_program, dom.select("script")))
    document.images_without_alt = _sources(tree, _WITHOUT_ALT)
    if tree.url.startswith("https:"):
        document.mixed_content = _sources(tree, _EMBEDDED, scheme="http:")
    if options.extract:
        document.extracted = selectors.select(dom.html, options.extract)

    marked = marked_parts(dom, options.content)
    document.resources = read_resources(tree, marked, [*document.resources, *named_urls(data)])
    document.ids = read_ids(dom)
    links, bad_hrefs, document.hash_route, document.fragment_links = read_links(
        tree, marked, directives.forbid_follow(robots), set(document.ids)
    )
    document.bad_hrefs = bad_hrefs[:_MOST_EXAMPLES]
    holders = content_holders(dom, options.content, (element for element, _ in marked))
    document.form_fields = form_fields(holders)
    document.text = main_text(holders)
    document.pictures = list(map(_picture, dom.select("img")[:_MOST_PICTURES]))
    return document, links


def _picture(image: Element) -> str:
    source = image.attr("data-src") or image.attr("src") or ""
    return f"{image.attr('alt') or ''} {source.partition('?')[0]}"[: limits.ANCHOR_LENGTH]


def _is_a_program(script: Element) -> bool:
    return "json" not in (script.attr("type") or "").lower()


def _sources(tree: Tree, selector: str, scheme: str = "http") -> list[str]:
    hrefs = {
        element.attr("src") or element.attr("data-src") or element.attr("href")
        for element in tree.dom.select(selector)
    }
    found = (tree.try_resolve(href) for href in hrefs if href)
    return sorted({url for url in found if url and url.startswith(scheme)})[:_MOST_EXAMPLES]
