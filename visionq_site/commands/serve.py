import contextlib
import errno
import shutil
import socket
import time
from datetime import timedelta
from http import HTTPStatus
from http.client import HTTPConnection

import click
from django.conf import settings
from django.db import connection

from accounts.errors import RefusedError
from visionq_site.commands.startup import load_settings, start_django
from visionq_site.starting import hold_web, loading_for_good
from visionq_site.supervisor import Supervisor

SCRATCH_LIFE = timedelta(days=1)


def serve(*, with_workers: bool) -> None:
    load_settings()
    _require_free_port()
    with contextlib.suppress(KeyboardInterrupt), hold_web() as hold, Supervisor(["web"]) as children:
        with loading_for_good():
            start_django(migrate=True)
        # These need the apps to be loaded.
        from accounts.invitations import setup_token
        from jobs.models import Queue

        _clear_old_scratch()
        token = setup_token()
        connection.close()
        hold.close()
        while not _is_ready():
            children.revive()
            time.sleep(0.02)
        children.add(Queue.values if with_workers else [])  # Only now, so that they do not slow the web server's start.
        click.echo(f"VisionQ Workbench is running at {settings.PUBLIC_URL} (Ctrl-C stops it).")
        click.echo(f"Its data is in {settings.DATA_DIR}.")
        if token:
            click.echo("\nCreate the admin account with this one-time link:\n")
            click.secho(f"    {settings.PUBLIC_URL}/start/{token}/\n", bold=True)
        while True:
            children.revive()
            time.sleep(0.2)


def _require_free_port() -> None:
    family = socket.AF_INET6 if ":" in settings.HOST else socket.AF_INET
    try:
        socket.create_server((settings.HOST, settings.PORT), family=family).close()
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise RefusedError(
                f"Port {settings.PORT} is taken. Stop what uses it, or set VISIONQ_PORT to another."
            ) from error
        raise RefusedError(f"Cannot listen on {settings.HOST}, port {settings.PORT}: {error.strerror}.") from error


def _is_ready() -> bool:
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(settings.HOST, settings.HOST)
    with contextlib.closing(HTTPConnection(host, settings.PORT, timeout=5)) as server:
        try:
            server.request("GET", "/healthz", headers={"Host": "localhost"})
            return server.getresponse().status == HTTPStatus.OK
        except OSError:
            return False


def _clear_old_scratch() -> None:
    """What killed workers left behind."""
    for path in settings.TEMP_DIR.iterdir():
        with contextlib.suppress(OSError):
            if time.time() - path.stat().st_mtime > SCRATCH_LIFE.total_seconds():
                shutil.rmtree(path) if path.is_dir() else path.unlink()
