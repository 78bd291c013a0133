import socket
import subprocess
import sys

import httpx
import psutil
import pytest

from tests.site import alive, wait_until


def test_one_command_starts_everything_on_loopback_and_ctrl_c_stops_it(new_site):
    new_site.start()
    assert httpx.get(f"{new_site.url}/healthz").text == "ok\n"
    assert "Create account" in httpx.get(new_site.setup_link).text
    assert httpx.get(f"{new_site.url}/static/css/theme.css").status_code == 200
    assert (new_site.data_dir / "secret-key").stat().st_mode & 0o777 == 0o600
    children = psutil.Process(new_site.process.pid).children(recursive=True)
    assert {"web", "default", "models"} <= {child.cmdline()[-1] for child in children}
    listening = {c.laddr for child in children for c in child.net_connections() if c.status == psutil.CONN_LISTEN}
    assert listening == {("127.0.0.1", new_site.port)}
    assert new_site.stop() == 0
    wait_until(lambda: not alive(children), seconds=5)
    assert "Traceback" not in new_site.output


def test_nothing_outlives_a_supervisor_that_was_killed(site):
    children = psutil.Process(site.start().process.pid).children(recursive=True)
    site.process.kill()
    wait_until(lambda: not alive(children), seconds=30)


def test_a_taken_port_gets_one_line(site):
    with socket.create_server(("127.0.0.1", site.port)):
        result = site.run()
    assert (result.returncode, result.stdout) == (1, "")
    assert result.stderr == f"Error: Port {site.port} is taken. Stop what uses it, or set VISIONQ_PORT to another.\n"


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("VISIONQ_PORT", "eighty", "VISIONQ_PORT must be a whole number"),
        ("DATABASE_URL", "mysql://me:secret@127.0.0.1/x", "DATABASE_URL must start with postgres://"),
        ("DATABASE_URL", "postgres://me:secret@127.0.0.1:{port}/x", "Cannot reach the database"),
        ("VISIONQ_DATA_DIR", f"{__file__}/data", "Cannot use"),
    ],
)
def test_a_bad_setting_gets_one_line(site, name, value, cause):
    site.env[name] = value.format(port=site.port)
    result = site.run()
    [line] = result.stderr.splitlines()
    assert (result.returncode, cause in line, "secret" in line) == (1, True, False)


def test_the_web_process_loads_no_parser(site):
    code = (
        "import sys, visionq_site.wsgi, visionq_site.urls; print({'pymupdf', 'cv2', 'onnxruntime'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], env=site.env, text=True) == "set()\n"
