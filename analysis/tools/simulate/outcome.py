"""A graph before and after a plan, side by side."""

from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from analysis.metrics.canonicals import honoured
from analysis.metrics.coverage import why_uncertain
from analysis.metrics.indexability import indexable, is_dead
from analysis.metrics.named_canonicals import canonical_step
from analysis.metrics.orphans import orphan_kinds
from analysis.metrics.rank import ranking
from analysis.metrics.reach import click_depth, roots
from analysis.metrics.structure.segments import in_scope
from analysis.metrics.traffic import credited_to, visit_measure, visits
from analysis.model.columns import first_of, json_ready, nullable_int
from analysis.model.graph import NONE, Floats, Graph, Objects, look_up
from analysis.model.issues import LINKS
from analysis.results.audit import Audit
from analysis.tools.simulate.editing import edited
from analysis.tools.simulate.inventory import Inventory, as_numbers
from analysis.tools.simulate.tickets import lists_fixes, read_tickets
from analysis.tools.simulate.written_plan import read_written_plan
from crawlgraph.core import statuses
from crawlgraph.core.text import counted
from crawlgraph.store.links import Ints, Mask

_TOP = 10
_NOTICEABLE = 0.001
_LOSES_MUCH = 0.9


class _Entries(NamedTuple):
    """What is compared: each URL in its order, and then each new page where another moved away."""

    url: Ints
    was: Ints
    """Where its figures are before the plan, or NONE."""
    now: Ints
    """Where they are after it, so that a page that moved is compared with itself."""
    is_new: Mask

    def where(self, mask: Mask) -> "_Entries":
        return _Entries(self.url[mask], self.was[mask], self.now[mask], self.is_new[mask])


def _entries(before: Graph, after: Graph, new_pages: Ints) -> _Entries:
    own, moved_to = np.arange(before.count, dtype=np.int32), after.numbers_of(before.column("id"))
    now = np.where(before.is_page & (moved_to != NONE), moved_to, own)
    more = new_pages[now[new_pages] != new_pages]
    return _Entries(
        np.append(own, more),
        np.append(own, np.full_like(more, NONE)),
        np.append(now, more),
        np.append(np.isin(own, new_pages) & (now == own), np.ones(len(more), bool)),
    )


def _depth(graph: Graph) -> Floats:
    return np.where(graph.is_page, click_depth(graph), np.nan)


class Simulation:
    """What a plan file would do to a graph: `pages` has each page, and `summary` the totals."""

    def __init__(self, audit: Audit, plan: Path):
        LINKS.require(audit.graph, "a simulation")
        known = Inventory(audit.graph)
        self._tickets = read_tickets(plan, audit, known) if lists_fixes(plan) else []
        steps = (
            [step for ticket in self._tickets for step in ticket.steps]
            if self._tickets
            else read_written_plan(plan, known)
        )
        self.before, steps = known.widened(steps)
        self.after = edited(self.before, steps)
        new_pages = as_numbers(map(self.before.number, sorted(known.new_pages)))
        self._entries = _entries(self.before, self.after, new_pages)
        self._crawled = audit.graph

    @cached_property
    def _is_cut_off(self) -> Mask:
        """On the server, and no longer reached by links; or new, and not reached yet."""
        before, after, (_, was, now, is_new) = self.before, self.after, self._entries
        stays = np.isin(after.status, statuses.OK) & (after.redirect_to == NONE)
        # To stop linking to a variant or to a soft 404 is a repair.
        was_wanted = ~np.isnan(_depth(before)) & (honoured(before) == NONE) & ~is_dead(before)
        return (look_up(was_wanted, was, False) | is_new) & (stays & np.isnan(_depth(after)))[now]

    @cached_property
    def _risk(self) -> Objects:
        """By entry."""
        before, after, (url, was, now, is_new) = self.before, self.after, self._entries
        # A page that moved has an heir only while its old URL leads to one.
        has_an_heir = look_up(indexable(after), credited_to(after), False)[url]
        was_indexable = look_up(indexable(before), was, False)
        is_redirected_anew = after.redirect_to != before.redirect_to
        goes_home = is_redirected_anew & np.isin(credited_to(after), roots(after))
        was_deep = look_up(orphan_kinds(before).deep, was, False)
        rank_before = look_up(ranking(before).rank, was, np.nan)
        return first_of(
            [
                ((is_dead(after) & ~is_dead(before))[url], "broken"),
                (self._is_cut_off, "orphaned"),
                ((was_indexable | is_new) & ~has_an_heir, "not_indexable"),
                (goes_home[url] & was_indexable & ~np.isin(was, roots(before)), "redirected_home"),
                (orphan_kinds(after).deep[now] & ~was_deep, "deep"),
                (ranking(after).rank[now] < _LOSES_MUCH * rank_before, "less_rank"),
            ],
            len(url),
        )

    def _clicks_at_risk(self) -> int:
        """Also those that land on a redirect or a file, which have no row."""
        before, at_risk = self.before, self._risk[: self.before.count].astype(bool)
        at_risk = (at_risk | at_risk[credited_to(before)]) & in_scope(before)
        return int(visits(before, landed=True)[at_risk].sum())

    @cached_property
    def _is_listed(self) -> Mask:
        """The entries that have a row."""
        url, _, _, is_new = self._entries
        return (self.before.is_page[url] | is_new) & in_scope(self.before)[url]

    @cached_property
    def pages(self) -> pd.DataFrame:
        """simulation.csv: the greatest change of rank first."""
        before, after, is_listed = self.before, self.after, self._is_listed
        url, was, now, is_new = self._entries.where(is_listed)
        rank_before, rank_after = (
            look_up(ranking(before).rank, was, np.nan),
            ranking(after).rank[now],
        )
        # Adding zero turns -0.0 into 0.0.
        change = (np.nan_to_num(rank_after) - np.nan_to_num(rank_before)).round(12) + 0.0
        has_visits = np.full(len(url), bool(visit_measure(before)))
        table = pd.DataFrame(
            {
                "url": before.url[url],
                "pagerank_before": rank_before,
                "pagerank_after": rank_after,
                "depth_before": nullable_int(look_up(_depth(before), was, np.nan)),
                "depth_after": nullable_int(_depth(after)[now]),
                "change": change,
                "risk": self._risk[is_listed],
                "clicks": nullable_int(look_up(visits(before), was, 0), has_visits),
                "moved_to": after.urls_of(np.where(now == url, NONE, now)),
                "new": is_new,
            }
        )
        return table.iloc[np.argsort(-abs(change), kind="stable")].reset_index(drop=True)

    def _ticket_figures(self) -> dict[str, Any]:
        tried = sum(bool(ticket.steps) for ticket in self._tickets)
        return {
            "tried": tried,
            "not_tried": len(self._tickets) - tried,
            "passed_over": [
                {
                    "line": ticket.line,
                    "action": ticket.action,
                    "in_part": bool(ticket.steps),
                    "reason": ticket.obstacle.value,
                }
                for ticket in self._tickets
                if ticket.obstacle
            ],
        }

    def _notes(self) -> list[str]:
        notes = [
            f"The crawl is not whole ({it}), so these figures cover a part of the site."
            for it in why_uncertain(self._crawled)[:1]
        ]
        after, (_, was, now, _) = self.after, self._entries
        is_ignored = (canonical_step(after) != NONE) & (honoured(after) == NONE)
        is_changed = after.canonical[now] != look_up(self.before.canonical, was, NONE)
        if len(ignored := now[self._is_listed & is_changed & is_ignored[now]]):
            notes.append(
                f"The new canonical of {counted(len(ignored), 'page')}, such as "
                f"{after.url[ignored[0]]}, would not be honoured: it names a page with another "
                "text, or one that cannot be indexed."
            )
        return notes

    @cached_property
    def summary(self) -> dict[str, Any]:
        table, measure = self.pages, visit_measure(self.before)
        moved = table[abs(table["change"]) > _NOTICEABLE * table["pagerank_before"].fillna(0)]
        winners, losers = moved[moved["change"] > 0], moved[moved["change"] < 0]
        cut_off = table.loc[table["risk"] == "orphaned", "url"]
        shown = ["url", "pagerank_before", "pagerank_after"]
        is_nearer = table["depth_after"] < table["depth_before"].fillna(2**40)
        figures = {
            "winners": len(winners),
            "losers": len(losers),
            "nearer": is_nearer[~table["new"]].sum(),
            "deeper": (table["depth_after"] > table["depth_before"]).sum(),
            "new_orphans": len(cut_off),
            "new_pages": table["new"].sum(),
            "moved_pages": table["moved_to"].notna().sum(),
            "tickets": self._ticket_figures() if self._tickets else None,
            "clicks_at_risk": self._clicks_at_risk() if measure else None,
            "measure": measure,
            "top_winners": winners[shown].head(_TOP).to_dict("records"),
            "top_losers": losers[shown].head(_TOP).to_dict("records"),
            "top_new_orphans": list(cut_off.head(_TOP)),
            "notes": self._notes(),
        }
        return json_ready(figures)
