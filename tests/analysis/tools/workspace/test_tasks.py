"""Heavy work in a process of its own."""

import time
from contextlib import closing, suppress

from analysis.tools.workspace.tasks import NotReady, Tasks

SLOW_TO_SHUT_DOWN = """
import atexit, pathlib, time
atexit.register(time.sleep, 60)
atexit.register(pathlib.Path(marker).touch)
"""


def test_a_task_that_is_ended_after_its_answer_prints_nothing(tmp_path, capfd):
    marker, deadline = tmp_path / "shutting-down", time.monotonic() + 60
    with closing(Tasks()) as tasks:
        while not marker.exists():
            assert time.monotonic() < deadline
            with suppress(NotReady):
                tasks.result("key", "Working", exec, SLOW_TO_SHUT_DOWN, {"marker": str(marker)})
            time.sleep(0.05)
    assert capfd.readouterr().err == ""
