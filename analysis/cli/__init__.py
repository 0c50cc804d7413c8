"""The `crawlgraph` command. It only wires, and imports what is heavy where it is needed."""

from analysis.cli.commands import main

__all__ = ["main"]
