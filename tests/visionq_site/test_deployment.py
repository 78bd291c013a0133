"""The team set-up, as far as it can be run without Docker."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import httpx
import pytest
import yaml

from jobs.models import Queue
from tests import factories, pdfs
from tests.site import wait_until

COMPOSE_FILE = Path(__file__).parents[2] / "docker-compose.yml"
SERVICES = yaml.safe_load(COMPOSE_FILE.read_text())["services"]
WORKERS = [service for service in SERVICES.values() if service.get("command", [""])[0] == "worker"]
ADMIN = f"""
from accounts.tokens import create_token
print(create_token(User.objects.create_superuser("root", password={factories.PASSWORD!r}), "Tests"))
"""


def test_compose_serves_every_queue_and_publishes_only_the_web_port():
    assert [service["command"][-1] for service in WORKERS] == Queue.values
    assert [name for name, service in SERVICES.items() if "ports" in service] == ["web"]
    assert all("healthcheck" in service for service in SERVICES.values())


@pytest.mark.slow
def test_compose_accepts_the_file_but_not_without_a_password(tmp_path):
    command = ["docker-compose", "--file", shutil.copy(COMPOSE_FILE, tmp_path), "config", "--format", "json"]
    bare = {"PATH": os.environ["PATH"]}
    assert "Choose a database password" in subprocess.run(command, env=bare, capture_output=True, text=True).stderr
    (tmp_path / ".env").write_text("POSTGRES_PASSWORD=p@ss/word\nVISIONQ_PORT=9000\nOPENAI_API_KEY=key\n")
    web = json.loads(subprocess.check_output(command, env=bare))["services"]["web"]
    assert [(port["host_ip"], port["published"], port["target"]) for port in web["ports"]] == [
        ("127.0.0.1", "9000", 8000)
    ]
    wanted = {"VISIONQ_PORT": "8000", "VISIONQ_URL": "http://127.0.0.1:9000", "OPENAI_API_KEY": "key"}
    assert web["environment"].items() >= {**wanted, "PGPASSWORD": "p@ss/word"}.items()


@pytest.mark.team
def test_the_compose_files_commands_variables_and_health_checks_work_together(new_site):
    def is_healthy(service):
        _, program, *arguments = (part.replace(":8000", f":{new_site.port}") for part in service["healthcheck"]["test"])
        start = [sys.executable] if program == "python" else [sys.executable, "-m", "visionq_site"]
        return subprocess.run([*start, *arguments], env=new_site.env, capture_output=True).returncode == 0

    # Only addresses and paths are the test's own.
    own = {name: new_site.env[name] for name in ("DATABASE_URL", "REDIS_URL", "VISIONQ_PORT", "VISIONQ_DATA_DIR")}
    own |= {"VISIONQ_HOST": "127.0.0.1", "VISIONQ_URL": new_site.url, "PGPASSWORD": new_site.env.get("PGPASSWORD", "")}
    defaults = {
        name: re.sub(r"\$\{\w+:-(.*)\}", r"\1", value) for name, value in SERVICES["web"]["environment"].items()
    }
    assert own.keys() < defaults.keys()
    new_site.env |= defaults | own
    new_site.start(*SERVICES["web"]["command"])
    assert (is_healthy(SERVICES["web"]), is_healthy(WORKERS[0])) == (True, False)

    with httpx.Client(
        base_url=f"{new_site.url}/api/v1", headers={"Authorization": f"Bearer {new_site.shell(ADMIN)}"}
    ) as api:
        api.post("projects/", json={"name": "Lab"})
        job = api.put("projects/lab/uploads/paper.pdf", content=pdfs.paper()).json()["job"]
        assert [queue["needs_worker"] for queue in api.get("queues/").json()][:2] == [True, True]
        for service in WORKERS:
            new_site.start_worker(*service["command"])
        wait_until(lambda: api.get(f"projects/lab/jobs/{job}/").json()["state"] == "done")
        wait_until(lambda: [queue["workers"] for queue in api.get("queues/").json()] == [1, 1, 1])
    assert is_healthy(WORKERS[0])
    assert not (new_site.data_dir / "visionq.sqlite3").exists()
    assert not list((new_site.data_dir / "queue").iterdir())
    assert re.search(r"PUT /api/v1/projects/lab/uploads/paper.pdf 202 \d+ ms root\n", new_site.output)
    assert f"Job {job} (papers.ingest) ended after" in new_site.output


def test_behind_an_https_proxy_the_deployment_check_is_clean_and_a_login_works(site):
    site.env |= {"VISIONQ_URL": "https://visionq.example", "VISIONQ_LOG_LEVEL": "info"}
    site.start("serve", "--no-workers")
    checked = site.shell(f"{ADMIN}from django.core.management import call_command as run; run('check', deploy=True)")
    assert "identified no issues (0 silenced)" in checked

    proxied = {"Host": "visionq.example", "X-Forwarded-Proto": "https", "Origin": "https://visionq.example"}
    assert httpx.get(f"{site.url}/login/", headers={"Host": "visionq.example"}).status_code == 301
    assert "VISIONQ_URL" in httpx.get(f"{site.url}/login/", headers=proxied | {"Host": "other.example"}).text
    secret = httpx.get(f"{site.url}/login/", headers=proxied).cookies["visionq_csrf"]
    form = {"login": "root", "password": factories.PASSWORD, "csrfmiddlewaretoken": secret}
    login = httpx.post(f"{site.url}/login/", data=form, headers=proxied | {"Cookie": f"visionq_csrf={secret}"})
    assert login.status_code == 302
    assert all("Secure" in cookie for cookie in login.headers.get_list("Set-Cookie"))

    httpx.get(f"{site.url}/join/for-one-person/", headers=proxied)
    wait_until(lambda: "GET /join/.../ 404" in site.output)
    assert "for-one-person" not in site.output
