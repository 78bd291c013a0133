"""Backing up, checking and cleaning."""

import json
import os
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.core.files.storage import default_storage
from django.db import connection
from django.utils import timezone

from accounts.errors import RefusedError
from accounts.models import Project
from jobs.control import Task, enqueue
from jobs.models import Job
from papers import files
from papers.models import Paper
from tests import factories
from visionq_site.commands import upkeep
from visionq_site.upkeep import archive, stored_files, tables
from visionq_site.upkeep.backing_up import back_up
from visionq_site.upkeep.restoring import put_file

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(autouse=True)
def _own_storage(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "files"
    settings.MEDIA_ROOT.mkdir()


def stored(content, suffix=".bin", days_ago=2):
    name = files.store(content, suffix)
    os.utime(default_storage.path(name), (time.time() - 86400 * days_ago,) * 2)
    return name


def test_a_backup_is_of_one_moment_and_holds_up_no_writer(annotator, tmp_path):
    factories.submitted_sheet(annotator)

    def write():
        factories.submitted_sheet(annotator)
        connection.close()

    def meanwhile(done, total, step):
        if step == "Writing records" and done % 15 == 0:
            with ThreadPoolExecutor() as elsewhere:
                elsewhere.submit(write).result(10)

    counts = back_up(tmp_path / "backup.zip", meanwhile, with_files=True).tables
    assert [counts[name].rows for name in ("papers_paper", "annotation_sheet", "annotation_datapoint")] == [1, 1, 2]
    assert Paper.objects.count() > 2
    with pytest.raises(RefusedError, match="exists"):
        back_up(tmp_path / "backup.zip", meanwhile, with_files=True)


def test_lost_files_are_named_left_out_of_a_backup_and_mended_from_an_earlier_one(project, tmp_path, capsys):
    figure = factories.figure(project)
    upkeep.backup(tmp_path / "good.zip", with_files=True)
    default_storage.delete(figure.document.file)
    (tmp_path / "files" / figure.image).write_bytes(b"rot")
    with pytest.raises(RefusedError, match="Missing or damaged: 2 of 2"):
        upkeep.check(None)
    assert f"{figure.document.file} is missing (named in papers_document)" in capsys.readouterr().out
    with pytest.raises(RefusedError, match="lacks 2 stored files"):
        upkeep.backup(tmp_path / "later.zip", with_files=True)
    with pytest.raises(RefusedError, match="That backup lacks them"):
        upkeep.check(tmp_path / "later.zip")
    upkeep.check(tmp_path / "good.zip")
    assert files.read(figure.document.file) == b"document 1"


def test_only_old_files_that_no_column_of_any_table_names_are_cleaned(admin, tmp_path):
    in_json, in_text, by_hash, odd, to_retry, read, unused = (
        stored(bytes([n]), ". é" if n == 3 else ".bin") for n in range(7)
    )
    fresh = stored(b"fresh", days_ago=0)
    admin.log("anything", deep=[{"file": in_json}], odd=odd)
    Paper.objects.create(project=admin.project, title=f"See {in_text}.", licence=files.sha256_of(by_hash))
    for file, state in ((to_retry, "failed"), (read, "done")):
        Job.objects.filter(pk=enqueue(admin, Task("tests.read"), "Read", file=file).pk).update(state=state)
    foreign = tmp_path / "files" / "ab" / "notes.txt"
    foreign.parent.mkdir(exist_ok=True)
    foreign.touch()
    os.utime(foreign, (0, 0))

    assert {file.name for file in stored_files.clean_up(delete=False)} == {read, unused}
    assert default_storage.exists(unused)
    stored_files.clean_up(delete=True)
    kept = {in_json, in_text, by_hash, odd, to_retry, fresh}
    assert {file.name for file in default_storage.listing()} == {*kept, "ab/notes.txt"}
    assert set(back_up(tmp_path / "backup.zip", print, with_files=True).files) == kept - {fresh}


def test_files_that_work_in_progress_may_yet_name_are_not_cleaned(admin, monkeypatch):
    name = stored(b"checkpoint", days_ago=3)
    job = Job.objects.filter(pk=enqueue(admin, Task("tests.long"), "Train").pk)
    job.update(state="running", started_at=timezone.now() - timedelta(days=4))
    assert stored_files.clean_up(delete=True) == []

    job.delete()
    listed = list(default_storage.listing())
    files.store(b"checkpoint", ".bin")  # Again, just after the clean-up has looked at it.
    monkeypatch.setattr(default_storage, "listing", lambda: listed)
    assert (stored_files.clean_up(delete=True), files.read(name)) == ([], b"checkpoint")


def test_an_empty_database_is_taken_for_the_wrong_one():
    name = stored(b"another installation's")
    with pytest.raises(RefusedError, match="no account or project"):
        stored_files.clean_up(delete=True)
    assert default_storage.exists(name)


def test_text_that_postgresql_cannot_hold_is_still_loaded():
    project = Project.objects.create(name="Lab", slug="lab")
    table = tables.tables_at(tables.applied_migrations())["accounts_auditevent"]
    row = [1, "a\0b", json.dumps({"nul": "\0", "escape": r"\u0000"}), "2026-01-01T00:00:00Z", project.pk]
    tables.load(table, ["id", "action", "details", "at", "project_id"], [json.dumps(row)])
    nul = "\ufffd" if connection.vendor == "postgresql" else "\0"
    assert table.objects.values_list("action", "details").get() == (f"a{nul}b", {"nul": nul, "escape": r"\u0000"})


def changed_manifest(members, **changes):
    return factories.zipped(members | {"backup.json": json.dumps(json.loads(members["backup.json"]) | changes)})


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda members: factories.zipped(members)[:-40], "cut short"),
        (lambda members: factories.zipped({"manifest.json": "{}"}), "use `visionq import`"),
        (lambda members: changed_manifest(members, format_version=2), "newer Workbench"),
        (lambda members: changed_manifest(members, files=["../../secret-key"]), "matching regex"),
        (lambda members: changed_manifest(members, files=[f"00/{'0' * 64}"]), "it lacks files/00"),
        (lambda members: factories.zipped(members | {min(name for name in members if "files/" in name): "x"}), "hash"),
    ],
)
def test_a_spoilt_backup_is_refused_with_its_cause(project, tmp_path, spoil, cause):
    factories.figure(project)
    back_up(tmp_path / "good.zip", print, with_files=True)
    with zipfile.ZipFile(tmp_path / "good.zip") as good:
        (tmp_path / "bad.zip").write_bytes(spoil({name: good.read(name) for name in good.namelist()}))
    for file in list(default_storage.listing()):
        default_storage.delete(file.name)
    with pytest.raises(RefusedError, match=cause), archive.opened(tmp_path / "bad.zip") as (zipped, manifest):
        put_file(zipped, manifest.files[0])
    assert list(default_storage.listing()) == []
