"""A page that can be sent alone: it holds its tables whole, within a size that mail accepts."""

from analysis.output.html.display import Display
from analysis.output.html.pack import LinkLists, Pack
from analysis.output.html.page import policy, render
from analysis.results.from_pandas import as_table

MOST_BYTES = 9_800_000
_SCRIPTS = ("tables.js", "lookup.js")
_PLACE_OF_THE_PACK = "<packed>"


def single_file(
    template: str,
    display: Display,
    most_rows: int = 100_000,
    links: LinkLists | None = None,
    **values: object,
) -> str:
    """Return the page. Its template gives each table to `pack.add`."""
    pack = Pack(display, most_rows, links)
    shared = {"pack": pack, "as_table": as_table, "display": display, "policy": policy(_SCRIPTS)}
    page = render(template, _SCRIPTS, (), **shared, **values)
    return page.replace(_PLACE_OF_THE_PACK, pack.packed(MOST_BYTES - len(page.encode())))
