"""From a template to a page that holds its styles and scripts, and requests nothing."""

import base64
import hashlib
from collections.abc import Sequence
from datetime import datetime
from functools import cache

import jinja2
from markupsafe import Markup

from analysis.model.glossary import explanations
from analysis.model.wording import figure, in_plain_words, printable
from analysis.output.html.headings import heading
from crawlgraph import __version__
from crawlgraph.core.text import counted

_TEMPLATES = jinja2.ChoiceLoader(
    [jinja2.PackageLoader("analysis.output", f"{it}/templates") for it in ("html", "explorer")]
)
_STYLES = ("theme.css", "layout.css", "tables.css", "charts.css")


def day(moment: str | None) -> str:
    """Return a stored time as people read it."""
    if not moment:
        return "an unknown date"
    parsed = datetime.fromisoformat(moment)
    return f"{parsed.day} {parsed:%B %Y, %H:%M} UTC"


def site_name(root: str | None) -> str:
    """Return a site's root as a heading has it."""
    return (root or "No site yet").split("://")[-1].removesuffix("/")


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=_TEMPLATES,
        autoescape=True,
        auto_reload=False,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda it: printable(it) if type(it) is str else it,
    )
    environment.filters |= {
        "figure": figure,
        "day": day,
        "words": in_plain_words,
        "counted": counted,
        "site": site_name,
    }
    environment.globals |= {
        "version": __version__,
        "heading": heading,
        "explanations": explanations,
    }
    return environment


@cache
def _asset(name: str) -> Markup:
    return Markup(_TEMPLATES.get_source(_environment(), name)[0])


def policy(scripts: Sequence[str], *more: str) -> str:
    """Return a content security policy under which these scripts alone run, and nothing loads."""
    digests = (base64.b64encode(hashlib.sha256(_asset(it).encode()).digest()) for it in scripts)
    allowed = " ".join(f"'sha256-{it.decode()}'" for it in digests)
    rules = "default-src 'none'", f"script-src {allowed}", "style-src 'unsafe-inline'"
    return "; ".join([*rules, "img-src data:", "base-uri 'none'", *more])


def render(template: str, scripts: Sequence[str], styles: Sequence[str], **values: object) -> str:
    """Return a whole page with these scripts, and with these styles after the shared ones."""
    return (
        _environment()
        .get_template(template)
        .render(
            styles=map(_asset, [*_STYLES, *styles, "print.css"]),
            scripts=map(_asset, scripts),
            **values,
        )
    )
