"""A real nginx or Apache on loopback, serving a folder with the rules that we wrote."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

_NGINX = """
daemon off; master_process off; pid {home}/pid; events {{}}
http {{
    types {{ text/html html php; }} default_type application/pdf; access_log off;
    client_body_temp_path {home}; proxy_temp_path {home}; fastcgi_temp_path {home};
    uwsgi_temp_path {home}; scgi_temp_path {home};
    include {home}/rules/nginx-http.conf;
    server {{ listen 127.0.0.1:{port}; root {home}/site; include {home}/rules/nginx-server.conf; }}
}}
"""
_MODULES = ("mpm_event", "authz_core", "dir", "mime", "rewrite")
_APACHE = """
ServerName 127.0.0.1
Listen 127.0.0.1:{port}
PidFile {home}/pid
DefaultRuntimeDir {home}
ErrorLog {home}/errors
User nobody
Group nogroup
TypesConfig /dev/null
AddType text/html .html .php
DocumentRoot {home}/site
<Directory {home}/site>
    AllowOverride All
</Directory>
<VirtualHost *:{port}>
    AllowEncodedSlashes On
    {include}
</VirtualHost>
"""
KINDS = ("nginx", "apache", "htaccess")


def _program(name):
    found = shutil.which(name, path=f"{os.environ['PATH']}:/usr/sbin")
    if not (found or os.environ.get("CI")):
        pytest.skip(f"{name} is not installed")
    assert found, f"{name} is not installed"
    return found


def free_origin():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return f"http://127.0.0.1:{free.getsockname()[1]}"


@contextmanager
def serving(kind, rules, files, origin=None):
    """Yield the origin. `rules` is a folder that we wrote, and `files` has markup by file name."""
    origin = origin or free_origin()
    port = int(origin.rpartition(":")[2])
    with tempfile.TemporaryDirectory() as name:
        (home := Path(name)).chmod(0o755)
        shutil.copytree(rules, home / "rules")
        for path, markup in {"index.html": "<title>Home</title>", **files}.items():
            (home / "site" / path).parent.mkdir(parents=True, exist_ok=True)
            (home / "site" / path).write_text(markup)
        config = home / "server.conf"
        if kind == "nginx":
            config.write_text(_NGINX.format(home=home, port=port))
            command = [_program("nginx"), "-c", config, "-e", home / "errors"]
        else:
            include = f"Include {home}/rules/apache.conf"
            if kind == "htaccess":
                include = ""
                shutil.copy(home / "rules/apache.conf", home / "site/.htaccess")
            modules = "".join(
                f"LoadModule {it}_module /usr/lib/apache2/modules/mod_{it}.so\n" for it in _MODULES
            )
            config.write_text(modules + _APACHE.format(home=home, port=port, include=include))
            command = [_program("apache2"), "-X", "-d", home, "-f", config]
        with subprocess.Popen(
            command, stderr=subprocess.PIPE, text=True, start_new_session=True
        ) as server:
            try:
                while not _is_listening(port):
                    assert server.poll() is None, server.stderr.read()
                    time.sleep(0.02)
                yield origin
            finally:
                server.kill()
            assert "warn" not in server.stderr.read()


def _is_listening(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True
    return False
