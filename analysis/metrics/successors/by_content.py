"""The successor of a page that an older crawl read: by its identifiers, names, text and path.

Similarity alone cannot say that a page has no successor, since some other page is always the most
alike. So each new page goes to the one old page that fits it best, and a page that is left over
has none.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from analysis.metrics.locales import meant_language
from analysis.metrics.similarity.duplicates import merges_into
from analysis.metrics.successors.match import Confidence, Match
from analysis.metrics.successors.pairs import Pages, candidate_pairs
from analysis.model.columns import as_dicts
from analysis.model.graph import NONE, Floats
from crawlgraph.store.links import Mask

_WEIGHTS = {"words": 0.35, "phrases": 0.2, "name": 0.35, "path": 0.1}
_FOR_THE_TEXT_ALONE = 0.65
_FOR_A_CODE = 0.25
_FOR_THE_SAME_PATH = 0.15
_KEPT_DESPITE = {"other_language": 0.6, "other_region": 0.9, "other_role": 0.9, "other_code": 0.8}
"""The share of its score that a pair keeps."""
_LEAST_SCORE = 0.3
_CLEAR_LEAD = 0.05
_IDENTICAL = 0.995
_SAME = 0.95
_NEARLY_THE_SAME = 0.85
_MUCH_THE_SAME = 0.7
_RELATED = 0.35
_MOST_DISAGREEING = 0.05
_STANDS_OUT = 0.3


def match_pages(old: Pages, new: Pages) -> dict[int, Match]:
    """Return the successor among the new pages, by the number of each old page that has one."""
    if not (len(old[1]) and len(new[1])):
        return {}
    pairs = _judged_pairs(old, new)
    is_chosen = pairs["is_chosen"]
    # Copies of one page have one successor.
    is_a_copy = (pairs["phrases"] >= _SAME) & (pairs["name"] >= _SAME)
    copies = pairs[is_a_copy & ~pairs["old"].isin(pairs.loc[is_chosen, "old"])]
    copies = copies.sort_values("score", ascending=False, kind="stable").drop_duplicates("old")
    return {
        int(old[1][pair["old"]]): Match(
            int(new[1][pair["new"]]),
            Confidence.SURE if pair["is_sure"] else Confidence.LIKELY,
            _evidence(pair),
        )
        for pair in as_dicts(pd.concat([pairs[is_chosen], copies]))
    }


def same_pages(old: Pages, new: Pages) -> dict[int, int]:
    """Return the new page that is an old one itself: by its text, or by its declared identifier.

    Under another name it must have no copies in its language, as the products of one family have.
    """
    if not (len(old[1]) and len(new[1])):
        return {}
    pairs, into, language = _judged_pairs(old, new), merges_into(new[0]), meant_language(new[0])
    is_a_copy = (into != NONE) & (language == language[into])
    has_copies = is_a_copy | np.isin(np.arange(len(into)), into[is_a_copy])
    is_named_alike = (pairs["name"] >= _SAME) & (pairs["phrases"] >= _MUCH_THE_SAME)
    is_renamed = (pairs["phrases"] >= _NEARLY_THE_SAME) & ~has_copies[new[1][pairs["new"]]]
    is_proved = is_renamed | pairs["is_code_declared"] | (pairs["name"] >= _SAME)
    same = pairs[(pairs["is_chosen"] & is_named_alike) | (pairs["is_sure"] & is_proved)]
    return dict(zip(old[1][same["old"]].tolist(), new[1][same["new"]].tolist(), strict=True))


def _judged_pairs(old: Pages, new: Pages) -> pd.DataFrame:
    pairs = candidate_pairs(old, new)
    if _are_renumbered(pairs):
        pairs = pairs.assign(code=None, is_code_declared=False, other_code=False)
    pairs["text"] = pairs[["words", "phrases"]].max(axis=1)
    pairs["score"] = _scores(pairs)
    is_chosen = _one_to_one(pairs)
    return pairs.assign(is_chosen=is_chosen, is_sure=is_chosen & _is_sure(pairs, is_chosen))


def _are_renumbered(pairs: pd.DataFrame) -> bool:
    """Whether identifiers and names often point to different pages, as after a change of system."""
    has_code, has_name = pairs["code"].notna(), pairs["name"] >= _SAME
    pages = pd.DataFrame({"code": has_code, "name": has_name, "both": has_code & has_name})
    pages = pages.groupby(pairs["old"]).any().query("code and name")
    return bool((~pages["both"]).sum() > max(1, _MOST_DISAGREEING * len(pages)))


def _scores(pairs: pd.DataFrame) -> Floats:
    """The weighted mean of the similarities that a pair has, and what else speaks for it."""
    similarities, weights = pairs[list(_WEIGHTS)].to_numpy(), np.array(list(_WEIGHTS.values()))
    score = (
        np.nan_to_num(similarities) @ weights / np.maximum(~np.isnan(similarities) @ weights, 0.1)
    )
    # A page may have been given another title and path, and other sentences.
    score = np.fmax(score, _FOR_THE_TEXT_ALONE * pairs["text"].to_numpy())
    score += _FOR_A_CODE * pairs["code"].notna().to_numpy()
    score += _FOR_A_CODE * pairs["is_code_declared"].to_numpy()
    score += _FOR_THE_SAME_PATH * pairs["same_path"].to_numpy()
    for name, kept in _KEPT_DESPITE.items():
        score[pairs[name]] *= kept
    return np.asarray(score)


def _one_to_one(pairs: pd.DataFrame) -> Mask:
    """Take the pairs from the best down, passing over each with a page that is taken."""
    enough = pairs[pairs["score"] >= _LEAST_SCORE].sort_values(
        "score", ascending=False, kind="stable"
    )
    is_chosen, old_taken, new_taken = np.zeros(len(pairs), bool), set(), set()
    for row, one, other in zip(
        *(it.tolist() for it in (enough.index, enough["old"], enough["new"])), strict=True
    ):
        if one not in old_taken and other not in new_taken:
            is_chosen[row] = True
            old_taken.add(one)
            new_taken.add(other)
    return is_chosen


def _lead(pairs: pd.DataFrame, is_chosen: Mask, name: str) -> "pd.Series[float]":
    """How far each chosen pair is ahead of every other that has one of its pages.

    A copy that was never translated is no rival.
    """
    rivals = pairs[name].fillna(0).where(~is_chosen & ~pairs["other_language"], 0)
    one, other = (rivals.groupby(pairs[side]).transform("max") for side in ("old", "new"))
    return pairs[name] - np.maximum(one, other)


def _is_sure(pairs: pd.DataFrame, is_chosen: Mask) -> Mask:
    """Two kinds of evidence must agree, but for a declared code or a text like no other."""
    text, name = pairs["text"], pairs["name"]
    has_key = pairs["code"].notna() | pairs["same_path"]
    agree = (name >= _SAME) & (text >= _RELATED)
    agree |= has_key & ((name >= _MUCH_THE_SAME) | (text >= _MUCH_THE_SAME))
    agree |= pairs["is_code_declared"]
    is_unmistakable = (text >= _MUCH_THE_SAME) & (_lead(pairs, is_chosen, "text") >= _STANDS_OUT)
    is_clear = _lead(pairs, is_chosen, "score") >= _CLEAR_LEAD
    is_at_odds = pairs["other_language"] | pairs["other_code"]
    is_at_odds |= _lead(pairs, is_chosen, "name").lt(-_STANDS_OUT) & ~is_unmistakable
    return ((agree | is_unmistakable) & is_clear & ~is_at_odds).to_numpy(bool)


def _evidence(pair: Mapping[str, Any]) -> str:
    def alike(noun: str, similarity: float | None) -> str | None:
        if similarity is None:
            return None
        return f"same {noun}" if similarity >= _IDENTICAL else f"{noun} {similarity:.0%} alike"

    said = [
        pair["code"] and f"same identifier {pair['code']}",
        pair["same_path"] and "same path",
        alike("title", pair["name"]),
        alike("text", pair["text"]),
        pair["other_language"] and "but another language",
        pair["other_code"] and "but another identifier",
    ]
    return ", ".join(filter(None, said)) or f"path {pair['path']:.0%} alike"
