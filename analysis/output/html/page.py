"""From a template to one file that holds its styles, scripts and data, and requests nothing."""

import base64
import hashlib
import json
from collections.abc import Iterable
from datetime import datetime
from functools import cache
from importlib import resources

import jinja2
from markupsafe import Markup

from analysis.model.wording import figure, in_plain_words
from analysis.output.html.tables import table
from crawlgraph import __version__


def _asset(name: str) -> str:
    return resources.files(__package__).joinpath("templates", name).read_text(encoding="utf-8")


@cache
def _scripts() -> list[str]:
    """The page's own script comes first, so that its tables work before the charts load."""
    plotly = resources.files("plotly").joinpath("package_data", "plotly.min.js")
    return [_asset("tables.js"), plotly.read_text(encoding="utf-8"), _asset("charts.js")]


def _policy(scripts: Iterable[str]) -> str:
    """Should a site's text ever get out of its quotes, it still could neither run nor load."""
    digests = (base64.b64encode(hashlib.sha256(it.encode()).digest()).decode() for it in scripts)
    allowed = " ".join(f"'sha256-{digest}'" for digest in digests)
    return (
        f"default-src 'none'; script-src {allowed}; style-src 'unsafe-inline'; img-src data: blob:"
    )


def day(moment: str | None) -> str:
    """Return a stored time as people read it."""
    if not moment:
        return "an unknown date"
    parsed = datetime.fromisoformat(moment)
    return f"{parsed.day} {parsed:%B %Y, %H:%M} UTC"


@cache
def _templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(_asset),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_function"] = json.dumps
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    environment.filters |= {"figure": figure, "day": day, "words": in_plain_words}
    environment.globals |= {"table": table, "version": __version__}
    return environment


def render(template: str, **values: object) -> str:
    """Return a whole page. `charts` must be among the values, with a figure or None by name."""
    charts = values["charts"]
    assert isinstance(charts, dict)
    scripts = _scripts() if any(charts.values()) else _scripts()[:1]
    return (
        _templates()
        .get_template(template)
        .render(
            style=Markup(_asset("style.css")),
            scripts=map(Markup, scripts),
            policy=_policy(scripts),
            **values,
        )
    )
