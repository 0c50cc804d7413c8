"""Records by depth, and the difference between two sources or labels."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import pandas as pd

from analysis.tools.depth.options import MEDIA_TYPES, DepthOptions
from analysis.tools.depth.sources import Source, place, read_sources, records
from crawlgraph.core.declarations import declared, flag_name, nearest
from crawlgraph.errors import OptionError


@dataclass(frozen=True)
class DepthAnalysis:
    """The tables by the names of their CSV files, and the names of A and B if there are two."""

    tables: dict[str, pd.DataFrame]
    sides: tuple[str, str] | None
    notes: list[str]
    filters: list[str] = field(default_factory=list)
    """A sentence on those that the difference went through, if it went through any."""


def depth_analysis(paths: Sequence[Path], options: DepthOptions) -> DepthAnalysis:
    """Return the records of these files by depth, and the difference between A and B."""
    sources = read_sources(paths, options)
    labels = sorted(Counter(source.label for source in sources).items())
    tables = {
        "depth": _by_depth(sources),
        "depth_labels": pd.DataFrame(labels, columns=["label", "sources"]),
    }
    notes = [f"{it.name} holds no response record." for it in sources if not it.counts]
    notes += [note for it in sources for note in it.notes]
    if len(sources) == 1:
        notes.append("There is only one source, so there is nothing to compare it with.")
        if options.a is None:
            return DepthAnalysis(tables, None, notes)
    filled = [it for it in sources if it.counts] or sources
    names = options.a or filled[0].name, options.b or filled[-1].name
    a, b = (_side(name, sources) for name in names)
    delta = _delta(a, b, options)
    shown = _shown(delta, options)
    one_sided = _one_sided(a, b, shown, options)
    if a == b:
        notes.append("A and B are the same, so there can be no difference.")
    elif delta.empty:
        notes.append("No record of A or B matches the filters --mime and --min-depth.")
    elif shown.empty:
        notes.append(f"No folder and depth matches the filter --show {options.show}.")
    elif not delta["delta"].any():
        notes.append("A and B have the same number of records in every folder and at every depth.")
    return DepthAnalysis(
        tables | {"depth_delta": shown, "depth_urls": one_sided},
        names,
        notes,
        _filters_in_words(options),
    )


def _filters_in_words(options: DepthOptions) -> list[str]:
    given = [
        f"{flag_name(name)} {getattr(options, name)}"
        for name in ("mime", "min_depth", "top_folders", "show")
        if getattr(options, name) != declared(DepthOptions)[name].default
    ]
    said = f"The difference is filtered by {', '.join(given)}. The records of each source are not."
    return [said] if given else []


def _by_depth(sources: list[Source]) -> pd.DataFrame:
    rows = []
    for source in sources:
        by_depth: Counter[int] = Counter()
        for (_, depth, _), count in source.counts.items():
            by_depth[depth] += count
        rows += [(source.name, source.date, source.label, *it) for it in sorted(by_depth.items())]
    table = pd.DataFrame(
        rows, columns=["source", "date", "label", "depth", "records"], dtype=object
    )
    return table.astype({"depth": int, "records": int})


def _side(name: str, sources: list[Source]) -> list[Source]:
    by_file = [it for it in sources if name == it.name or Path(name).resolve() == it.path.resolve()]
    by_label = [it for it in sources if name == it.label]
    if by_file and by_label and by_file != by_label:
        raise OptionError(f"{name!r} names both a source and a label. Choose another label.")
    if not (by_file or by_label):
        known = {spelled for it in sources for spelled in (it.name, it.label)}
        raise OptionError(f"{name!r} is neither a source nor a label. {nearest(name, known)}")
    return by_file or by_label


@cache
def _is_of_type(media_type: str, wanted: str) -> bool:
    return re.fullmatch(MEDIA_TYPES[wanted], media_type) is not None


def _is_counted(depth: int, media_type: str, options: DepthOptions) -> bool:
    return depth >= options.min_depth and _is_of_type(media_type, options.mime)


def _by_place(side: list[Source], options: DepthOptions) -> Counter[tuple[str, int]]:
    counts: Counter[tuple[str, int]] = Counter()
    for source in side:
        for (folder, depth, media_type), count in source.counts.items():
            if _is_counted(depth, media_type, options):
                counts[folder, depth] += count
    return counts


def _delta(a: list[Source], b: list[Source], options: DepthOptions) -> pd.DataFrame:
    in_a, in_b = _by_place(a, options), _by_place(b, options)
    rows = [(*it, in_a[it], in_b[it]) for it in in_a | in_b]
    table = pd.DataFrame(rows, columns=["folder", "depth", "a", "b"])
    table = table.astype({"depth": int, "a": int, "b": int})
    return table.assign(delta=table["b"] - table["a"], abs_delta=abs(table["b"] - table["a"]))


def _shown(delta: pd.DataFrame, options: DepthOptions) -> pd.DataFrame:
    """The folders with the most difference first."""
    if options.show != "net":
        delta = delta[delta["delta"] > 0 if options.show == "added" else delta["delta"] < 0]
    totals = delta.groupby("folder")["abs_delta"].sum().sort_values(ascending=False, kind="stable")
    top = totals.index[: options.top_folders]
    ranked = delta.assign(place=top.get_indexer(pd.Index(delta["folder"])))
    return (
        ranked[ranked["place"] >= 0]
        .sort_values(["place", "depth"], ignore_index=True)
        .drop(columns="place")
    )


def _media_types(side: list[Source]) -> dict[str, str]:
    """By URL."""
    return {url: media_type for source in side for url, media_type, _ in records(source.path)}


def _one_sided(
    a: list[Source], b: list[Source], shown: pd.DataFrame, options: DepthOptions
) -> pd.DataFrame:
    """Equal counts can hide different URLs. A URL that only changed its type is on both sides."""
    in_a, in_b = (_media_types(a), _media_types(b)) if a != b else ({}, {})
    folders = set(shown["folder"]) if options.top_folders else None
    rows = []
    for name, own, other, hidden_by in (("a", in_a, in_b, "added"), ("b", in_b, in_a, "missing")):
        if options.show == hidden_by:
            continue
        for url in sorted(own.keys() - other.keys()):
            folder, depth = place(url)
            if _is_counted(depth, own[url], options) and (folders is None or folder in folders):
                rows.append((url, name, folder, depth, own[url] or None))
    return pd.DataFrame(rows, columns=["url", "only_in", "folder", "depth", "content_type"])
