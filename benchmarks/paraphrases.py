"""What embeddings find that TF-IDF does not, on a blog with planted paraphrases."""

import sys
import tempfile
import tomllib
from html import escape
from pathlib import Path

import click

import analysis
from benchmarks.timing import timed
from crawlgraph.demo.server import Reply, serving

SUBJECTS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))["subject"]


def pages() -> dict[str, str]:
    """Return the HTML of each page by its path, which says what was planted there."""
    bodies = {
        f"/{number}-{kind}.html": (heading, f"<p>{escape(text)}</p>")
        for number, subject in enumerate(SUBJECTS)
        for kind, (heading, text) in subject.items()
    }
    links = "".join(f'<p><a href="{path}">{escape(it[0])}</a>' for path, it in bodies.items())
    return {
        path: f"<html lang=en><title>{escape(heading)}</title><h1>{escape(heading)}</h1>{body}"
        for path, (heading, body) in {"/": ("Advice", links), **bodies}.items()
    }


def is_planted(one: str, other: str) -> bool:
    """Return whether the pages at these URLs are an article and its paraphrase."""
    first, second = sorted((one, other))
    return first.replace("-article.", "-paraphrase.") == second


@click.command()
@click.option("--model", default=None, help="Another model, as for crawlgraph analyze.")
def main(model: str | None) -> None:
    with tempfile.TemporaryDirectory() as folder:
        db = Path(folder, "site.db")
        with serving(lambda _: {path: Reply(it) for path, it in pages().items()}) as start:
            timed(Path(sys.executable).parent, "crawlgraph", "crawl", start, "--db", db)
        for name, semantic in (("TF-IDF", False), ("With --semantic", True)):
            with analysis.analyze(db, semantic=semantic, model=model) as audit:
                right = list(map(is_planted, audit.overlap["url"], audit.overlap["other"]))
            found = f"{sum(right)} of {len(SUBJECTS)} paraphrases"
            click.echo(f"{name:16}{found}, and {right.count(False)} pairs that do not compete")


if __name__ == "__main__":
    main()
