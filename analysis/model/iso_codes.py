"""The codes of languages, scripts and countries, in lower case."""

import tomllib
from importlib import resources

_TABLE = tomllib.loads((resources.files(__package__) / "iso_codes.toml").read_text("utf-8"))

LANGUAGES: dict[str, str] = _TABLE["languages"]
"""The English name for each code of two letters."""
COUNTRIES: dict[str, str] = _TABLE["countries"]
"""Likewise."""
SCRIPTS = frozenset(_TABLE["scripts"])
