"""A real scrapyd on a free port."""

import socket
import subprocess
from contextlib import contextmanager
from types import SimpleNamespace

from tests.rig.cluster import eventually, free_port


@contextmanager
def running(command, folder, env):
    port = free_port()
    env = env | {"CRAWLGRAPH_DATA": str(folder / "data"), "SCRAPYD_HTTP_PORT": str(port)}
    del env["SCRAPY_SETTINGS_MODULE"]
    (started_in := folder / "started-in").mkdir(exist_ok=True)

    def is_up():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with (
        (folder / "log").open("w") as log,
        subprocess.Popen(command, cwd=started_in, env=env, stdout=log, stderr=log) as process,
    ):
        try:
            eventually(is_up)
            yield SimpleNamespace(
                url=f"http://127.0.0.1:{port}", folder=folder, data=folder / "data"
            )
        finally:
            process.terminate()
