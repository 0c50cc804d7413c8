"""The commands that crawl a site and report on it."""

from collections.abc import Mapping
from pathlib import Path

import click

import analysis
from analysis.cli.flags import crawl_file, flags, options_among, reports_folder
from analysis.cli.group import fail_on, main
from analysis.model.options import AnalysisOptions
from crawlgraph.core.options import CrawlOptions
from crawlgraph.store.folder import newest_path, reports_of


@main.command()
@click.argument("start", metavar="URL")
@reports_folder
@flags(CrawlOptions, "start", "report")
@flags(AnalysisOptions)
def audit(out: Path | None, **given: object) -> None:
    """Crawl a site, then analyse it.

    Example: crawlgraph audit example.com --max-pages 5000 --out reports
    """
    _audit(out, given)


@main.command()
@click.argument("start", metavar="URL")
@flags(CrawlOptions, "start")
def crawl(**given: object) -> None:
    """Crawl a site into a crawl file, or resume an unfinished one.

    Example: crawlgraph crawl example.com --db site.db --exclude /search
    """
    from crawlgraph.spiders import runner

    runner.crawl(given)


@main.command()
@crawl_file
@reports_folder
@flags(AnalysisOptions)
def analyze(file: Path | None, out: Path | None, **given: object) -> None:
    """Write the reports of a crawl. Without FILE, it is the newest under crawls/.

    Example: crawlgraph analyze site.db --fail-on high
    """
    _report(file or newest_path(), out, given)


@main.command()
@reports_folder
@flags(AnalysisOptions)
def demo(out: Path | None, **given: object) -> None:
    """Audit a bundled shop. It is served on loopback, and has faults planted.

    Example: crawlgraph demo --out demo-reports
    """
    from crawlgraph.demo.server import serving
    from crawlgraph.demo.shop import shop
    from crawlgraph.store.folder import new_path

    with serving(shop) as url:
        _audit(out, {"start": url, "db": new_path("http://demo/"), "label": "demo", **given})


def _audit(out: Path | None, given: Mapping[str, object]) -> None:
    from analysis.output.folder import check_is_a_folder
    from analysis.results.audit import check_options
    from crawlgraph.importers.traffic import read_traffic
    from crawlgraph.spiders import runner

    # A slip in these should not come to light only after a night's crawl.
    for path in check_options(options_among(AnalysisOptions, given))[0].traffic:
        read_traffic(path)
    if out:
        check_is_a_folder(out)
    file = runner.crawl(options_among(CrawlOptions, given), "audit")
    _report(file, out, options_among(AnalysisOptions, given))


def _report(file: Path, out: Path | None, given: Mapping[str, object]) -> None:
    from analysis.output.terminal import print_summary
    from analysis.results.store import ResultStore

    store = ResultStore(file, given)
    with analysis.analyze(file, **given) as result:
        folder = out or reports_of(file)
        result.write(folder)
        print_summary(result.summary, result.issues, result.fixes, folder)
        store.save(result)
        store.remember_options()
        fail_on(result.failing, result.gates, result.graph)
