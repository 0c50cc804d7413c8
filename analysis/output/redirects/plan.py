"""A redirect map and its rules, as files and in words."""

import re
from pathlib import Path

import pandas as pd

from analysis.metrics.successors.match import Confidence
from analysis.model.wording import printable
from analysis.output.folder import Content, publish
from analysis.output.redirects.apache import apache
from analysis.output.redirects.nginx import nginx_http, nginx_server
from analysis.output.redirects.redirects_file import left_out, redirects_file
from analysis.tools.redirects.plan import RedirectPlan
from analysis.tools.redirects.rules import HostRules, RuleSet
from crawlgraph.core.text import counted

MAP_FILE = "redirect_map.csv"
_FOR_EACH_HOST = {
    "nginx-server.conf": nginx_server,
    "apache.conf": apache,
    "_redirects": redirects_file,
}


def write_map(folder: Path, plan: RedirectPlan) -> None:
    """Write redirect_map.csv into the folder."""
    publish(folder, "redirects plan", None, {MAP_FILE: plan.table})


def write_rules(folder: Path, rules: RuleSet) -> list[str]:
    """Write each server's rules, and return the files' names. Several old hosts each get theirs."""
    hosts = rules.hosts or [HostRules("", 1)]
    files: dict[str, Content] = {"nginx-http.conf": nginx_http(hosts)}
    for host in hosts:
        prefix = re.sub(r"[^\w.-]", "_", f"{host.host}.") if hosts[1:] else ""
        files |= {prefix + name: write(host) for name, write in _FOR_EACH_HOST.items()}
    publish(folder, "redirects rules", None, files)
    return list(files)


def plan_in_words(plan: RedirectPlan) -> list[str]:
    """Return lines that say how many rows of each kind the map has, and their share of clicks."""
    table = plan.table
    is_sure = table["confidence"] == Confidence.SURE
    stays = is_sure & (table["old_url"] == table["new_url"])
    kinds = {
        "unchanged": stays,
        "with a sure successor": is_sure & ~stays,
        "with a likely one: review these": table["confidence"] == Confidence.LIKELY,
        "with none: give each its listing or 410": table["confidence"] == Confidence.NONE,
    }
    lines = [f"Of {counted(len(table), 'old URL')}:"]
    lines += [
        f"  {rows.sum():,} {what}{_share_of_clicks(table, rows)}"
        for what, rows in kinds.items()
        if rows.any()
    ]
    return list(map(printable, lines + plan.notes))


def _share_of_clicks(table: pd.DataFrame, rows: "pd.Series[bool]") -> str:
    total = table["clicks"].sum()
    return f" ({table.loc[rows, 'clicks'].sum() / total:.1%} of clicks)" if total else ""


def rules_in_words(rules: RuleSet, files: list[str]) -> list[str]:
    """Return lines that count the rules, and say what became of rows that have none."""
    single, patterns = (
        sum(len(getattr(it, kind)) for it in rules.hosts) for kind in ("rules", "patterns")
    )
    counts = counted(single, "rule") + f" and {counted(patterns, 'pattern')}" * bool(patterns)
    lacking = sum(len(left_out(it)) for it in rules.hosts)
    notes = [f"_redirects lacks {counted(lacking, 'rule')} that such a host cannot follow safely."]
    return list(
        map(
            printable, [*rules.notes, *notes * bool(lacking), f"Wrote {counts}: {', '.join(files)}"]
        )
    )
