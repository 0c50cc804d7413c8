"""The reference pages of the docs, written from the declarations. Run by `make docs`."""

import itertools
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import click

from analysis.cli import main
from analysis.model.issues import Issue
from analysis.model.roles import ALL_ROLES, Role
from analysis.output.markdown import table
from analysis.results.catalogue import ALL_REPORTS

_GENERATED = "<!-- Written by `make docs`. Edit the declarations in the code instead. -->"
_LONGEST_LISTED = 5
_OPTIONS = """\
Every crawl option is also an argument of the spider: `--max-pages 5` is
`scrapy crawl site -a max_pages=5`, and a flag such as `--subdomains` is `-a subdomains=true`.
Every analysis option is also a keyword of [`analyze()`](python.md).

| Exit status | Meaning |
| --- | --- |
| 0 | Done. A budget that was reached is done |
| 1 | Failed, interrupted or got no page; or `--fail-on` or `redirects check` could not judge |
| 2 | Wrong usage; nothing was requested |
| 3 | `--fail-on` matched, or a redirect failed; the reports were written |"""
_ISSUES = """\
These are the names in `issues.csv`, and the ones that `--fail-on` and `--ignore` take. Orphans and
duplicates have a severity on each row, and their issue is no worse than its worst row. Those of
`changes.csv` come from `compare` alone."""


def _options() -> str:
    parts = ["# Commands and options", _GENERATED, _OPTIONS]
    described: dict[str | None, str] = {}
    places: dict[str | None, int] = {}
    for name, command in sorted(_commands(main), key=lambda it: (it[0] != "audit", it[0])):
        purpose, _, example = (command.help or "").partition("Example:")
        usage = " ".join(command.collect_usage_pieces(click.Context(command)))
        parts += [f"## crawlgraph {name} {usage}", purpose.strip(), f"```\n{example.strip()}\n```"]
        rows, shared = [], defaultdict(list)
        for option in command.params:
            if isinstance(option, click.Option):
                place = places.setdefault(option.help, len(places))
                if described.setdefault(option.help, name) == name:
                    value = "" if option.is_flag else option.make_metavar(click.Context(command))
                    meaning = "Required. " * option.required + (option.help or "")
                    cells = f"`{f'{option.opts[0]} {value}'.strip()}`", meaning
                    rows.append([cell.replace("|", r"\|").replace("<", "&lt;") for cell in cells])
                else:
                    shared[described[option.help]].append((place, f"`{option.opts[0]}`"))
        parts += [table(("Option", "Meaning"), rows)] if rows else []
        if shared:
            parts.append(" ".join(f"As for `{it}`: {_in_runs(shared[it])}." for it in shared))
    return "\n\n".join(parts) + "\n"


def _commands(group: click.Group) -> Iterator[tuple[str, click.Command]]:
    for name, command in group.commands.items():
        if isinstance(command, click.Group):
            yield from ((f"{name} {within}", it) for within, it in _commands(command))
        else:
            yield name, command


def _in_runs(flags: list[tuple[int, str]]) -> str:
    """Flags with their places in a table. A run of rows is named by its first and last."""
    words = []
    for _, rows in itertools.groupby(enumerate(flags), lambda it: it[1][0] - it[0]):
        run = [flag for _, (_, flag) in rows]
        words += [f"all from {run[0]} to {run[-1]}"] if len(run) > _LONGEST_LISTED else run
    return ", ".join(words)


def _issues() -> str:
    parts = ["# Issues", _GENERATED, _ISSUES]
    for report in ALL_REPORTS:
        rows = [
            (f"`{it.name}`", it.heading, it.severity, _roles(it), it.why, it.how_to_fix)
            for it in report.issues
        ]
        if rows:
            header = "Issue", "On a page", "Severity", "[Roles](roles.md)", "Why", "Fix"
            parts += [f"## {report.name}.csv", table(header, rows)]
    return "\n\n".join(parts) + "\n"


def _roles(issue: Issue) -> str:
    return "all" if issue.roles == ALL_ROLES else ", ".join(filter(issue.roles.__contains__, Role))


PAGES = {"options.md": _options, "issues.md": _issues}

if __name__ == "__main__":
    for file, write in PAGES.items():
        Path(sys.argv[1], file).write_text(write(), encoding="utf-8")
