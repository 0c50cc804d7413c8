"""Running a command, and what it cost."""

import os
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from crawlgraph.store.snapshot import Snapshot


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    megabytes: float
    """The peak of the largest single process."""

    def __str__(self) -> str:
        return f"{self.seconds:6.1f} s, {self.cpu_seconds:6.1f} s of CPU, {self.megabytes:5.0f} MB"


def timed(programs: Path, program: str, *arguments: object) -> Cost:
    """Run a program from the `bin` folder of an environment."""
    environment = os.environ | {"PATH": f"{programs}{os.pathsep}{os.environ['PATH']}"}
    environment.pop("SCRAPY_SETTINGS_MODULE", None)
    command = [str(programs / program), *map(str, arguments)]
    began = time.perf_counter()
    # Outside the project, so that a peer does not pick up our scrapy.cfg.
    with subprocess.Popen(
        command,
        env=environment,
        cwd=tempfile.gettempdir(),
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
    ) as process:
        assert process.stderr is not None
        log = process.stderr.read().decode()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{' '.join(command)} failed:\n{log}")
    return Cost(
        time.perf_counter() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024
    )


def pages_in(db: Path) -> int:
    with Snapshot(db) as crawl:
        return crawl.count_pages()
