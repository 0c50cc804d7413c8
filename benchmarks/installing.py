"""From a fresh clone to the demo's report: the time, and the size of what is installed."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import click

_PROJECT = Path(__file__).parents[1]
_UV = Path(sys.executable).with_name("uv")


def _megabytes(folder: Path) -> float:
    """Files with several names, as uv makes them, count once."""
    files = (it.lstat() for it in folder.rglob("*") if not it.is_dir())
    return sum({it.st_ino: it.st_size for it in files}.values()) / 2**20


def _measure(revision: str, commands: list[list[object]], installed: str) -> tuple[float, float]:
    """Return the seconds and megabytes. Nothing is taken from a cache of downloads."""
    with tempfile.TemporaryDirectory() as scratch:
        clone = Path(scratch, "clone")
        subprocess.run(["git", "clone", "--quiet", _PROJECT, clone], check=True)
        subprocess.run(["git", "checkout", "--quiet", revision], cwd=clone, check=True)
        environment = os.environ | {"PIP_NO_CACHE_DIR": "1", "UV_NO_CACHE": "1"}
        environment |= {"UV_TOOL_DIR": f"{clone}/tools", "UV_TOOL_BIN_DIR": f"{clone}/bin"}
        environment.pop("PYTHONDONTWRITEBYTECODE", None)
        began = time.perf_counter()
        for command in commands:
            words = list(map(str, command))
            subprocess.run(words, cwd=clone, env=environment, check=True, capture_output=True)
        seconds = time.perf_counter() - began
        if not any(clone.glob("crawls/demo/*/report.html")):
            raise SystemExit(f"{commands[-1]} wrote no report.")
        return seconds, _megabytes(clone / installed)


@click.command()
@click.option("--against", metavar="REVISION", default="7b43447", help="By default, 0.1.0.")
def main(against: str) -> None:
    make: list[list[object]] = [["make", "audit", f"PYTHON={sys.executable}"]]
    uv: list[list[object]] = [
        [_UV, "tool", "install", "--python", sys.executable, "."],
        ["bin/crawlgraph", "demo"],
    ]
    costs = {
        f"make, at {against}": _measure(against, make, ".venv"),
        "make": _measure("HEAD", make, ".venv"),
        "uv": _measure("HEAD", uv, "tools"),
    }
    base_seconds, base_size = next(iter(costs.values()))
    for name, (seconds, size) in costs.items():
        ratios = f"{seconds / base_seconds:.0%} of the time, {size / base_size:.0%} of the size"
        click.echo(f"{name:20}{seconds:6.1f} s {size:6.0f} MB   {ratios}")


if __name__ == "__main__":
    main()
