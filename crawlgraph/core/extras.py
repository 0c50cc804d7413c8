"""The optional parts of an installation."""

from importlib.util import find_spec

from crawlgraph.errors import OptionError


def require_extra(name: str, needed_by: str, *packages: str) -> None:
    """Raise OptionError unless the extra's packages are installed: by default, one of its name."""
    if not all(map(find_spec, packages or [name])):
        raise OptionError(
            f'{needed_by} needs the {name} extra. In the clone, run pip install ".[{name}]", or '
            f'uv tool install ".[{name}]" if that is how you installed crawlgraph.'
        )
