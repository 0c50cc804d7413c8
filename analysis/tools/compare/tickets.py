"""Which tickets of the older crawl are done."""

from collections import defaultdict
from enum import StrEnum

import pandas as pd

from analysis.fixes.fix import Fix
from analysis.model.issues import Trait
from analysis.results.audit import Audit
from analysis.results.catalogue import ISSUES


class Status(StrEnum):
    """The `status` column of tickets.csv. A finding has any but `PARTLY`."""

    DONE = "done"
    PARTLY = "partly done"
    OPEN = "open"
    UNKNOWN = "unknown"


def ticket_table(old: Audit, findings: pd.DataFrame) -> pd.DataFrame:
    """Return tickets.csv. `findings` are the older crawl's, each with its `status` now."""
    by_subject: dict[tuple[str, str], list[tuple[str, str]]] = defaultdict(list)
    columns = (findings[it].tolist() for it in ("issue", "spelled", "spelled_target", "status"))
    for name, url, target, status in zip(*columns, strict=True):
        issue = ISSUES[name]
        if Trait.IN_LINK in issue.traits or issue.ticket.is_about_the_target:
            url, target = target, url
        by_subject[name, url].append((target, status))

    def statuses(fix: Fix) -> list[str]:
        own = (it for url, _ in fix.urls for it in by_subject.get((fix.issue.name, url), ()))
        return [status for target, status in own if not fix.targets or target in fix.targets]

    found = list(map(statuses, old.ranked_fixes))
    return old.fixes[["fix", "priority", "title"]].assign(
        status=[_status(set(it)).value for it in found],
        findings=pd.array(list(map(len, found)), "Int64"),
        left=pd.array([it.count(Status.OPEN) for it in found], "Int64"),
    )


def _status(of_findings: set[str]) -> Status:
    if Status.DONE in of_findings:
        return Status.PARTLY if len(of_findings) > 1 else Status.DONE
    return Status.OPEN if Status.OPEN in of_findings else Status.UNKNOWN
