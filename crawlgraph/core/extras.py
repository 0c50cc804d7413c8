"""The optional parts of an installation."""

from importlib.util import find_spec

from crawlgraph.errors import OptionError


def require_extra(name: str, needed_by: str) -> None:
    """Raise OptionError unless the extra is installed. Each is named after its package."""
    if not find_spec(name):
        raise OptionError(
            f'{needed_by} needs one more package. In the clone, run pip install ".[{name}]", or '
            f'uv tool install ".[{name}]" if that is how you installed crawlgraph.'
        )
