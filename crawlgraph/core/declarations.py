"""Options are declared once, as dataclass fields; flags, `-a` arguments and docs follow."""

import dataclasses
import difflib
import math
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from crawlgraph.errors import OptionError

_PASSWORD = re.compile(r"[^/\s]*:(?!//)\S*@")

T = TypeVar("T")
Parser = Callable[[str], Any]


@dataclass(frozen=True)
class Option:
    """One option. `parse` raises ValueError with what the value must be."""

    parse: Parser
    metavar: str
    help: str
    default: Any = None
    many: bool = False
    secret: bool = False
    may_change: bool = False

    @property
    def is_flag(self) -> bool:
        return self.parse is flag


def option(parse: Parser, metavar: str, help: str, default: Any = None, **traits: bool) -> Any:
    """Return a dataclass field that declares an option. `traits` are the flags of `Option`."""
    declared = Option(parse, metavar, help, () if traits.get("many") else default, **traits)
    return dataclasses.field(
        default=declared.default, metadata={"option": declared}, repr=not declared.secret
    )


def declared(options: type[Any]) -> dict[str, Option]:
    """Return the options that a dataclass declares, by name."""
    return {field.name: field.metadata["option"] for field in dataclasses.fields(options)}


def as_text(given: Mapping[str, object]) -> dict[str, str]:
    """Return the values as they are typed after `-a`: text, with a line for each of several."""
    lines = {
        name.replace("-", "_"): value if isinstance(value, list | tuple) else [value]
        for name, value in given.items()
        if value is not None
    }
    return {name: "\n".join(map(str, values)) for name, values in lines.items() if values}


def flag_name(name: str) -> str:
    """Return an option's name as a command line spells it, such as `--max-pages`."""
    return f"--{name.replace('_', '-')}"


def as_flags(known: Mapping[str, Option], typed: Mapping[str, str]) -> list[str]:
    """Return the words of a command line that gives these options."""
    words = []
    for name, value in typed.items():
        if not known[name].is_flag:
            words += [f"{flag_name(name)}={line}" for line in value.splitlines()]
        elif known[name].parse(value):
            words.append(flag_name(name))
    return words


def parse_options(options: type[T], given: Mapping[str, object]) -> T:
    """Build the dataclass `options`, refusing unknown names and ill-typed values."""
    known = declared(options)
    values = {}
    for name, text in as_text(given).items():
        if name not in known:
            raise OptionError(f"Unknown option {name!r}. {nearest(name, known)}")
        try:
            values[name] = _parse(known[name], text)
        except ValueError as error:
            shown = "" if known[name].secret else f", not {without_passwords(text)!r}"
            raise OptionError(f"Option {name} must be {error}{shown}.") from None
    return options(**values)


def without_passwords(text: str) -> str:
    """Return the text with the `user:password@` of any URL hidden."""
    return _PASSWORD.sub("…@", text)


def _parse(declaration: Option, text: str) -> Any:
    if declaration.many:
        return tuple(declaration.parse(line.strip()) for line in text.splitlines() if line.strip())
    if "\n" in text.strip():
        raise ValueError("given once")
    return declaration.parse(text.strip())


def nearest(name: str, known: Iterable[str]) -> str:
    """Return a sentence that offers the known name most like a mistyped one."""
    choices = sorted(known)
    close = difflib.get_close_matches(name.lower(), choices, n=1, cutoff=0.5)
    return f"Did you mean {close[0]!r}?" if close else f"Choose from: {', '.join(choices[:50])}."


def text(value: str) -> str:
    """Parse one line of printable text."""
    if not value or not value.isprintable():
        raise ValueError("a line of text")
    return value


def names(value: str) -> tuple[str, ...]:
    """Parse names that are separated by commas or spaces."""
    return tuple(value.replace(",", " ").split())


def path(value: str) -> Path:
    """Parse a path, in which `~` is the home folder."""
    return Path(text(value)).expanduser()


def flag(value: str) -> bool:
    """Parse true or false, in any of their usual spellings."""
    if value.lower() in ("true", "yes", "on", "1"):
        return True
    if value.lower() in ("false", "no", "off", "0"):
        return False
    raise ValueError("true or false")


def choice(*allowed: str) -> Parser:
    """Return a parser that takes one of these words, in any letter case."""

    def parse(value: str) -> str:
        if value.lower() not in allowed:
            raise ValueError(f"{', '.join(allowed[:-1])} or {allowed[-1]}")
        return value.lower()

    return parse


def number(kind: type[int] | type[float], low: float, high: float = math.inf) -> Parser:
    """Return a parser of numbers from `low` to `high`."""
    noun = "a whole number" if kind is int else "a number"
    wanted = (
        f"{noun} of {low:g} or more" if high == math.inf else f"{noun} from {low:g} to {high:g}"
    )

    def parse(value: str) -> float:
        try:
            parsed = kind(value)
        except ValueError:
            raise ValueError(wanted) from None
        if not low <= parsed <= min(high, 2**62):
            raise ValueError(wanted)
        return parsed

    return parse


def regex(value: str) -> re.Pattern[str]:
    """Parse a regular expression."""
    try:
        return re.compile(value)
    except re.error as error:
        raise ValueError(f"a regular expression ({error})") from None


def named(parse: Parser, metavar: str) -> Parser:
    """Return a parser of `NAME=VALUE`, which gives the name and the parsed value."""

    def parse_pair(value: str) -> tuple[str, Any]:
        pair = re.fullmatch(r"(\w[\w \-/.]*?)\s*=\s*(.+)", value)
        if pair is None:
            raise ValueError(metavar)
        return pair[1], parse(pair[2])

    return parse_pair
