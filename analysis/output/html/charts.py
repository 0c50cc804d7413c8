"""What all charts share. A chart is a Plotly figure, written as plain data."""

import html
import itertools
from collections.abc import Iterable, Mapping
from typing import Any

Figure = dict[str, Any]

# Okabe and Ito's colours, which stay apart under each common kind of colour blindness.
BLUE, ORANGE, GREEN, RED = "#0072b2", "#e69f00", "#009e73", "#d55e00"
PALETTE = (BLUE, ORANGE, GREEN, "#cc79a7", "#56b4e9", RED, "#d9c926")
GREY = "#98a2ad"
_LINES = "#e8ebef"
_SYMBOLS = ("circle", "square", "diamond", "triangle-up")


def label(text: object, longest: int = 90) -> str:
    """Return the text shortened and escaped, since Plotly reads tags and entities in labels."""
    text = str(text)
    half = longest // 2
    return html.escape(text if len(text) <= longest else f"{text[:half]}…{text[1 - half :]}", False)


def marks(names: Iterable[str]) -> dict[str, dict[str, str]]:
    """Return a colour and a shape for each name. The shape changes when the colours run out."""
    pairs = itertools.cycle(itertools.product(_SYMBOLS, PALETTE))
    return {
        name: {"symbol": symbol, "color": colour}
        for name, (symbol, colour) in zip(names, pairs, strict=False)
    }


def axis(title: str = "", /, **more: object) -> dict[str, Any]:
    """Return the layout of an axis, in the style that all charts share."""
    shared = {"gridcolor": _LINES, "zeroline": False, "automargin": True, "fixedrange": True}
    return shared | {"title": {"text": title, "standoff": 8, "font": {"size": 12}}} | more


def whole_ticks(highest: float) -> dict[str, int]:
    """Return the settings that keep an axis of small counts from showing fractions."""
    return {"dtick": 1} if highest <= 8 else {}


def chart(traces: Iterable[Mapping[str, Any]], **layout: object) -> Figure:
    """Return a figure of these traces, in the style that all charts share."""
    shared = {
        "font": {"family": "system-ui, sans-serif", "size": 12, "color": "#3b4754"},
        "margin": {"l": 8, "r": 12, "t": 8, "b": 8},
        "height": 300,
        "showlegend": False,
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
        "hoverlabel": {"bgcolor": "#fff", "font": {"color": "#17212b"}, "align": "left"},
        "hovermode": "closest",
        "dragmode": False,
    }
    return {"data": list(traces), "layout": shared | layout}


def hover(lines: Iterable[str]) -> dict[str, Any]:
    """Return the settings that show one of these lines over each point of a trace."""
    return {"hovertext": list(lines), "hoverinfo": "text"}
