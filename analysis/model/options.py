"""The options of an analysis."""

import re
from dataclasses import dataclass
from pathlib import Path

from analysis.model.roles import Role
from crawlgraph.core.declarations import (
    choice,
    flag,
    named,
    names,
    number,
    option,
    path,
    regex,
    text,
)


def _role_and_regex(value: str) -> tuple[Role, re.Pattern[str]]:
    name, pattern = named(regex, "ROLE=REGEX")(value)
    return Role(choice(*Role)(name)), pattern


@dataclass(frozen=True)
class AnalysisOptions:
    """The options of `crawlgraph analyze` and `analysis.analyze`, parsed and checked."""

    rank_model: str = option(
        choice("search", "plain"),
        "search|plain",
        "Rank what a search engine would index, or every page by unweighted links.",
        "search",
    )
    damping: float = option(number(float, 0, 0.99), "X", "PageRank's damping factor.", 0.85)
    no_collapse: bool = option(flag, "", "Do not merge duplicates in the search rank.", False)
    similarity: float = option(
        number(float, 0.3, 1), "X", "The least similarity of near duplicates.", 0.9
    )
    near_bits: int | None = option(
        number(int, 0, 16), "N", "Find near duplicates by SimHash distance instead; 3 is usual."
    )
    cluster_threshold: int = option(
        number(int, 0, 32), "BITS", "The greatest SimHash distance within a cluster's links.", 10
    )
    min_cluster_size: int = option(number(int, 2), "N", "The fewest pages of a cluster.", 3)
    soft_404_threshold: float = option(
        number(float, 0, 1), "X", "A page that scores above this is a soft 404.", 0.8
    )
    traffic: tuple[Path, ...] = option(
        path, "FILE", "An export of Search Console or GA4, or an access log.", many=True
    )
    segment: tuple[tuple[str, re.Pattern[str]], ...] = option(
        named(regex, "NAME=REGEX"),
        "NAME=REGEX",
        "A segment of the site, by URL; the first that matches wins. By default, folders and "
        "templates.",
        many=True,
    )
    role: tuple[tuple[Role, re.Pattern[str]], ...] = option(
        _role_and_regex,
        "ROLE=REGEX",
        f"The role of the pages whose URL matches: {', '.join(Role)}. The first that matches wins.",
        many=True,
    )
    only: str | None = option(text, "SEGMENT", "Report on this segment alone.")
    fragility: bool = option(flag, "", "Find dominators even above 2 million links.", False)
    suggest: bool = option(
        flag, "", "Suggest links, and compare all texts, even above 20,000 pages.", False
    )
    semantic: bool = option(
        flag,
        "",
        "Also compare pages by their meaning, with a model that runs on this machine.",
        False,
    )
    model: str = option(
        text,
        "NAME|DIR",
        "The embedding model in ONNX format: its name on Hugging Face, or a folder.",
        "Xenova/all-MiniLM-L6-v2",
    )
    model_languages: str = option(
        text, "CODES", "The languages that the model knows, such as en,de, or all.", "en"
    )
    model_budget: int = option(number(int, 1), "N", "The most pages that --semantic embeds.", 5_000)
    xlsx: bool = option(flag, "", "Also write all reports as one workbook.", False)
    ignore: Path | None = option(path, "FILE", "Accepted findings: rows of issue and URL pattern.")
    fail_on: tuple[tuple[str, ...], ...] = option(
        names,
        "SEVERITY|ISSUE",
        "Exit with 3 if there is this issue, or one of this severity or worse.",
        many=True,
    )
