"""The commands that help to decide on an edit."""

from pathlib import Path

import click

import analysis
from analysis.cli.flags import FOR_REPORTS_ONLY, PATH, flags
from analysis.cli.group import main
from analysis.model.options import AnalysisOptions
from crawlgraph.store.folder import reports_of


@main.command()
@click.argument("file", type=PATH)
@click.argument("plan", type=PATH)
@click.option(
    "--out", type=PATH, metavar="DIR", help="Where the files go. By default, with the reports."
)
@flags(AnalysisOptions, *(it for it in FOR_REPORTS_ONLY if it != "traffic"))
def simulate(file: Path, plan: Path, out: Path | None, **given: object) -> None:
    """Show what a plan of edits would do to ranks and depths.

    Example: crawlgraph simulate site.db plan.csv --traffic search-console.zip
    """
    from analysis.output.simulation import in_words

    with analysis.analyze(file, **given) as audit:
        result = audit.simulate(plan)
        result.write(folder := out or reports_of(file))
        click.echo("\n".join(in_words(result.summary)))
        click.echo(f"Every page is in {folder / 'simulation.csv'}")


@main.command()
@click.argument("file", type=PATH)
@click.argument("url")
@flags(AnalysisOptions, "fragility", "fail_on", "suggest", "xlsx", "only", "segment")
def explain(file: Path, url: str, **given: object) -> None:
    """Say all that is known of one URL or path, and what to do.

    Example: crawlgraph explain site.db /pricing/
    """
    from analysis.model.wording import printable
    from analysis.output.explain import Explanation
    from analysis.results.store import ResultStore

    with ResultStore(file, given).open() as queries:
        explanation = Explanation(queries, url)
        click.secho(explanation.url, bold=True)
        for heading, lines in explanation.sections().items():
            click.secho(f"\n{heading}", bold=True)
            click.echo("\n".join(f"  {printable(line)}" for line in lines))
