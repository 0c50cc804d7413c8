"""The `crawlgraph` command. It only wires, and imports what is heavy where it is needed."""

import importlib
import pkgutil

from analysis.cli.group import main

__all__ = ["main"]

for _module in pkgutil.iter_modules(__path__):  # Each adds its commands to `main`.
    if _module.name not in ("__main__", "reference_pages"):
        importlib.import_module(f"{__name__}.{_module.name}")
