"""The commands that plan and prove the redirects of a migration."""

import sys
from collections import Counter
from pathlib import Path

import click

import analysis
from analysis.cli.flags import PATH, flags, only_flags, options_among
from analysis.cli.group import FAILED_GATE, main
from analysis.model.options import AnalysisOptions
from analysis.tools.redirects.options import CheckOptions, PlanOptions
from crawlgraph.core.declarations import parse_options
from crawlgraph.core.options import CrawlOptions
from crawlgraph.core.platforms import shell_command

_FOR_FETCHING = (
    *("actions", "concurrency", "delay", "timeout", "user_agent", "robots"),
    *("auth", "header", "cookie", "ca_file", "insecure"),
)
_out = click.option(
    "--out", type=PATH, metavar="DIR", help="Where the files go. By default, beside the map."
)
_map = click.argument("redirect_map", type=PATH, metavar="MAP")


@main.group()
def redirects() -> None:
    """Plan the redirects of a migration, and prove them."""


@redirects.command()
@click.argument("old", type=PATH)
@click.argument("new", type=PATH)
@click.option(
    "--out",
    type=PATH,
    metavar="DIR",
    default="redirects",
    help="Where the files go. Default: redirects.",
)
@flags(PlanOptions)
@only_flags(AnalysisOptions, "traffic", "role")
def plan(old: Path, new: Path, out: Path, live: object, **given: object) -> None:
    """Match old URLs to new ones. It writes a redirect map, and rules for the server.

    Example: crawlgraph redirects plan live.db staging.db --traffic search-console.zip
    """
    from analysis.output.redirects import plan as output
    from analysis.tools.redirects.known_urls import known_urls
    from analysis.tools.redirects.migration import Migration
    from analysis.tools.redirects.plan import RedirectPlan
    from analysis.tools.redirects.rules import rules_for

    options = parse_options(PlanOptions, {"live": live})
    with (
        analysis.analyze(old, **given) as before,
        analysis.analyze(new, role=given["role"]) as after,
    ):
        result = RedirectPlan(Migration(before.graph, after.graph, options.live))
        output.write_map(out, result)
        click.echo("\n".join(output.plan_in_words(result)))
        written = rules_for(result.rows, known_urls(result.migration))
    click.echo("\n".join(output.rules_in_words(written, output.write_rules(out, written))))
    again = ["crawlgraph", "redirects", "rules", out / output.MAP_FILE, "--crawls", old, new]
    click.echo(f"Review {out / output.MAP_FILE}. If you edit it, write the rules again:")
    click.echo(f"  {shell_command(again)}")


@redirects.command()
@_map
@_out
@click.option(
    "--crawls",
    type=PATH,
    nargs=2,
    metavar="OLD NEW",
    help="The two crawl files. With these, a folder that has moved whole becomes one pattern.",
)
def rules(redirect_map: Path, out: Path | None, crawls: tuple[Path, Path] | None) -> None:
    """Write a map's rules for nginx, Apache and _redirects.

    Example: crawlgraph redirects rules redirect_map.csv --crawls live.db staging.db
    """
    from analysis.output.redirects.plan import rules_in_words, write_rules
    from analysis.tools.redirects.known_urls import known_urls
    from analysis.tools.redirects.migration import Migration
    from analysis.tools.redirects.rules import rules_for
    from crawlgraph.core import urls
    from crawlgraph.importers.redirect_map import read_redirect_map

    if crawls:
        with analysis.analyze(crawls[0]) as old, analysis.analyze(crawls[1]) as new:
            rows = read_redirect_map(redirect_map, old.graph.origin)
            origins = Counter(urls.origin(it.new) for it in rows if it.new)
            live = max(origins, key=origins.__getitem__, default=None)
            written = rules_for(rows, known_urls(Migration(old.graph, new.graph, live)))
    else:
        written = rules_for(read_redirect_map(redirect_map))
    click.echo("\n".join(rules_in_words(written, write_rules(out or redirect_map.parent, written))))


@redirects.command()
@_map
@_out
@flags(CheckOptions)
@only_flags(AnalysisOptions, "traffic")
@only_flags(CrawlOptions, *_FOR_FETCHING)
def check(redirect_map: Path, out: Path | None, site: object, **given: object) -> None:
    """Request each old URL of a map. It exits with 3 if any fails, and 1 if any is unknown.

    Example: crawlgraph redirects check redirect_map.csv --site https://staging.example.com
    """
    from analysis.output.folder import check_is_a_folder
    from analysis.output.redirects.check import in_words, write_check
    from analysis.tools.redirects.check import Result, check_redirects

    check_is_a_folder(folder := out or redirect_map.parent)
    result = check_redirects(
        redirect_map,
        parse_options(CheckOptions, {"site": site}).site,
        parse_options(AnalysisOptions, options_among(AnalysisOptions, given)).traffic,
        options_among(CrawlOptions, given),
    )
    write_check(folder, result)
    click.echo("\n".join(in_words(result)))
    click.echo(f"Every row is in {folder / 'redirect_check.csv'}; begin with redirect_check.html")
    found = set(result.table["result"])
    sys.exit(FAILED_GATE if Result.FAIL in found else int(Result.UNKNOWN in found))
