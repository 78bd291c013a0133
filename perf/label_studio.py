"""Label Studio on loopback with a generated project, set up so that it calls nothing outside."""

import contextlib
import json
import os
import subprocess
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import psutil
import psycopg

from perf.servers import kill_tree
from tests.site import free_port

# It has no setting against pinging the default Redis port on import, nor against fetching tips from GitHub.
SETTINGS = """
import sys
def refuse_connections(event, arguments):
    if event == "socket.connect":  # PostgreSQL's driver does not pass through here.
        raise ConnectionRefusedError
sys.addaudithook(refuse_connections)
from core.settings.base import *
for name in RQ_QUEUES:
    RQ_QUEUES[name] = {"UNIX_SOCKET_PATH": __file__ + ".no-socket", "DB": 0}
from core.settings.label_studio import *
from django.http import HttpResponseNotFound
def no_tips(answer):
    return lambda request: HttpResponseNotFound() if "heidi-tips" in request.path else answer(request)
MIDDLEWARE.insert(0, "quiet_settings.no_tips")
"""
QUIET = {
    "COLLECT_ANALYTICS": "false",
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
    "LATEST_VERSION_CHECK": "false",
    "FEATURE_FLAGS_OFFLINE": "true",
}
CONFIG = """<View><Image name="figure" value="$image"/>
<RectangleLabels name="panel" toName="figure"><Label value="Input"/><Label value="Output"/></RectangleLabels>
<Text name="text" value="$text"/>
<Labels name="claim" toName="text"><Label value="blur"/><Label value="detail"/></Labels></View>"""
SEED = """
import django, json, sys, time
django.setup()
from django.core.management import call_command
from django.db import connection
from django.test import Client
from organizations.functions import create_organization
from organizations.models import OrganizationMember
from projects.models import Project
from rest_framework.authtoken.models import Token
from tasks.models import Annotation, Task
from users.models import User
call_command("migrate", verbosity=0)
figures, waiting, people, config, results = json.load(sys.stdin)
users = [User.objects.create_user(f"annotator{n}@example.org", None, username=f"annotator{n}") for n in range(people)]
lab = create_organization("Lab", users[0], legacy_api_tokens_enabled=True)
OrganizationMember.objects.bulk_create(OrganizationMember(user=user, organization=lab) for user in users[1:])
User.objects.update(active_organization=lab)
project = Project.objects.create(title="Lab", label_config=config, organization=lab, created_by=users[0])
data = {"image": "/static/samples/sample.jpg", "text": "FineNet keeps the thin spokes that other methods blur. " * 4}
tasks = Task.objects.bulk_create(
    (Task(project=project, data=data, inner_id=n + 1, is_labeled=n < figures, total_annotations=int(n < figures))
     for n in range(figures + waiting)), 1000)
Annotation.objects.bulk_create(
    (Annotation(task=task, project=project, completed_by=users[task.pk % people], result=results[task.pk % 10 == 0])
     for task in tasks[:figures]), 500)
connection.cursor().execute("VACUUM ANALYZE")
client, tokens = Client(), [Token.objects.get_or_create(user=user)[0].key for user in users]
client.force_login(User.objects.get(pk=users[-1].pk))
session = client.session
session["last_login"] = time.time()
session.save()
print(json.dumps([tokens, f"sessionid={session.session_key}"]))
"""


def annotation(leaf: str) -> list[dict]:
    """25 boxes and 4 claims."""
    size = {"original_width": 1600, "original_height": 1600, "image_rotation": 0}
    boxes = (
        {"x": 19.83 * (n % 5), "y": 19.83 * (n // 5), "width": 19.17, "height": 19.17, "rectanglelabels": ["Output"]}
        for n in range(25)
    )
    claims = ({"start": 59 * n, "end": 59 * n + 58, "text": "FineNet keeps spokes", "labels": [leaf]} for n in range(4))
    parts = [({"from_name": "panel", "to_name": "figure", "type": "rectanglelabels", **size}, box) for box in boxes]
    parts += [({"from_name": "claim", "to_name": "text", "type": "labels"}, claim) for claim in claims]
    return [{"id": f"region{n}", **part, "value": value} for n, (part, value) in enumerate(parts)]


@contextlib.contextmanager
def label_studio(
    python: str, postgres: str, folder: Path, sizes: tuple[int, int, int]
) -> Iterator[tuple[int, list[str], str, psutil.Process]]:
    """`sizes` are its annotated figures, waiting figures and people. Gives its port, tokens, a login and process."""
    with psycopg.connect(postgres, autocommit=True) as admin:
        admin.execute("CREATE DATABASE label_studio")
    locate = "import importlib.util as u; print(u.find_spec('label_studio').submodule_search_locations[0])"
    package, address = subprocess.check_output([python, "-c", locate], text=True).strip(), urlsplit(postgres)
    (folder / "quiet_settings.py").write_text(SETTINGS)
    database = {"HOST": address.hostname, "PORT": address.port, "USER": address.username, "NAME": "label_studio"}
    variables = {
        "PATH": os.environ["PATH"],
        "HOME": str(folder),
        "PYTHONPATH": f"{folder}{os.pathsep}{package}",
        "DJANGO_SETTINGS_MODULE": "quiet_settings",
        "BASE_DATA_DIR": str(folder),
        "DJANGO_DB": "postgresql",
        **{f"POSTGRE_{name}": str(value) for name, value in database.items()},
        **QUIET,
    }
    quiet = {"env": variables, "cwd": folder, "stderr": subprocess.DEVNULL}
    seed = json.dumps([*sizes, CONFIG, [annotation("detail"), annotation("blur")]])
    printed = subprocess.check_output([python, "-c", SEED], input=seed, text=True, **quiet)
    port = free_port()
    serve = f"-m gunicorn -w 4 --preload --timeout 900 --log-level error -b 127.0.0.1:{port} core.wsgi:application"
    server = subprocess.Popen([python, *serve.split()], stdout=subprocess.DEVNULL, **quiet)
    try:
        httpx.Client(transport=httpx.HTTPTransport(retries=9), timeout=120).get(f"http://127.0.0.1:{port}/health")
        yield port, *json.loads(printed.splitlines()[-1]), psutil.Process(server.pid)
    finally:
        kill_tree(server.pid)
