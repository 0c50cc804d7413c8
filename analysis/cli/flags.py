"""Command-line flags, made from the declarations of options."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar

import click

from crawlgraph.core.declarations import Option, declared, flag_name

F = TypeVar("F", bound=Callable[..., Any])

PATH = click.Path(path_type=Path, readable=False)
MODEL = ("model", "model_languages")
SEMANTIC = ("semantic", *MODEL, "model_budget")
FOR_REPORTS_ONLY = (
    *SEMANTIC,
    "cluster_threshold",
    "min_cluster_size",
    "fragility",
    "suggest",
    "xlsx",
    "traffic",
    "ignore",
    "fail_on",
)

crawl_file = click.argument("file", type=PATH, required=False)
reports_folder = click.option(
    "--out", type=PATH, metavar="DIR", help="Where reports go. By default, beside the crawl file."
)


def describe(name: str, option: Option) -> str:
    """Return the help text of an option's flag."""
    parts = [option.help]
    if option.many:
        parts.append("May be repeated.")
    if option.secret:
        parts.append(f"Better given as CRAWLGRAPH_{name.upper()} in the environment.")
    if option.default and not option.is_flag:
        parts.append(f"Default: {option.default}.")
    return " ".join(parts)


def flags(options: type[Any], *without: str) -> Callable[[F], F]:
    """Return a decorator that adds a flag for each option of a dataclass, `without` some.

    Values arrive as text, or as None when they are not given. `parse_options` checks them.
    """

    def decorate(command: F) -> F:
        for name, option in reversed(declared(options).items()):
            if name not in without:
                shape: dict[str, Any] = {"metavar": option.metavar, "multiple": True}
                if option.is_flag:
                    shape = {"is_flag": True, "default": None}
                flag = flag_name(name)
                command = click.option(flag, help=describe(name, option), **shape)(command)
        return command

    return decorate


def only_flags(options: type[Any], *wanted: str) -> Callable[[F], F]:
    """Return what `flags` does, for these options alone."""
    return flags(options, *(name for name in declared(options) if name not in wanted))


def options_among(options: type[Any], given: Mapping[str, object]) -> dict[str, object]:
    """Return those of a command's arguments that are options of this dataclass."""
    return {name: value for name, value in given.items() if name in declared(options)}
