"""Through the real commands. Where the tests use PostgreSQL, backups made on SQLite are restored into it."""

import json
import shutil
import zipfile

import pytest

from tests import factories
from tests.site import ON_SQLITE, Site
from tests.upkeep.fixture import FOLDER, make_backup

USE = f"""
from django.test import Client
from accounts.access import system_access
from tests import factories
client = Client(headers={{"Host": "localhost"}})
assert client.post("/login/", {{"login": "admin", "password": {factories.PASSWORD!r}}}).status_code == 302
for page in ("", "papers/", "review/", "releases/1/", "results/", "codebook/", "jobs/"):
    assert client.get(f"/p/lab/{{page}}", follow=True).status_code == 200, page
admin = system_access(Project.objects.get())
factories.submitted_sheet(admin)
"""


@pytest.fixture(scope="module")
def backup(tmp_path_factory):
    return make_backup(tmp_path_factory.mktemp("backup") / "backup.zip")


def members_of(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def rows_in(path):
    """With JSON columns parsed, because PostgreSQL spaces and orders them in its own way."""

    def parsed(value):
        return json.loads(value) if isinstance(value, str) and value.startswith(("{", "[")) else value

    return {
        name: sorted(
            ([parsed(value) for value in json.loads(line)] for line in content.splitlines()), key=lambda row: row[0]
        )
        for name, content in members_of(path).items()
        if name.startswith("tables/")
    }


def test_every_row_and_file_survives_and_a_release_exports_to_the_same_bytes(new_site, backup, tmp_path):
    assert "Restored 1 project" in new_site.succeed("restore", backup)
    new_site.succeed("backup", tmp_path / "again.zip")
    assert rows_in(tmp_path / "again.zip") == rows_in(backup)
    assert members_of(tmp_path / "again.zip").keys() == members_of(backup).keys()
    assert (tmp_path / "again.zip").stat().st_mode & 0o777 == 0o600

    export_again = """
from accounts.access import system_access
from tests import factories
old = Export.objects.filter(format="folder").first()
old.delete()
factories.export(system_access(old.release.project), old.release, "folder")
print(old.file == old.release.exports.get(format="folder").file)
"""
    assert new_site.shell(USE + export_again) == "True"
    with pytest.raises(Exception, match="append-only"):
        new_site.query("DELETE FROM accounts_auditevent")


@pytest.mark.parametrize("sample", sorted(FOLDER.glob("*.zip")), ids=lambda path: path.stem)
def test_the_sample_backup_of_every_version_is_restored(new_site, sample):
    """An unreleased version's migrations may change; `python -m tests.upkeep.fixture` then renews its sample."""
    new_site.succeed("restore", sample)
    assert "Intact" in new_site.succeed("check")
    new_site.shell(USE)


def test_nothing_is_replaced_unasked_while_running_or_by_a_damaged_backup(site, backup, tmp_path):
    site.start("serve", "--no-workers").shell("Project.objects.create(name='Mine', slug='mine')")
    assert "give --replace" in site.run("restore", backup).stderr
    assert "Stop its web server" in site.run("restore", backup, "--replace").stderr
    site.stop()
    members = members_of(backup)
    members["tables/papers_paper.jsonl"] = members["tables/papers_paper.jsonl"].replace(b"[1,", b"[900,", 1)
    (tmp_path / "bad.zip").write_bytes(factories.zipped(members))
    assert "do not fit together" in site.run("restore", tmp_path / "bad.zip", "--replace").stderr
    assert site.query("SELECT slug FROM accounts_project") == [("mine",)]

    shutil.rmtree(site.data_dir / "copies", ignore_errors=True)
    said = site.succeed("restore", backup, "--replace")
    [copy] = (site.data_dir / "copies").iterdir()
    assert (str(copy) in said, site.query("SELECT slug FROM accounts_project")) == (True, [("lab",)])
    assert b"mine" in (
        members_of(copy)["tables/accounts_project.jsonl"] if copy.suffix == ".zip" else copy.read_bytes()
    )


def test_an_older_database_or_backup_is_upgraded_and_a_newer_one_refused(new_site, tmp_path):
    old = Site(tmp_path / "old", **ON_SQLITE)
    old.shell(
        "from django.core.management import call_command; call_command('migrate', 'accounts', '0001');"
        "Project.objects.create(name='Old', slug='old')"
    )
    old.succeed("backup", tmp_path / "old.zip")
    new_site.succeed("restore", tmp_path / "old.zip")
    assert new_site.query("SELECT slug, (SELECT count(*) FROM papers_paper) FROM accounts_project") == [("old", 0)]

    before = old.query("SELECT name FROM sqlite_master ORDER BY name")
    assert "A copy of it as it was" in old.run("manage", "migrate").stderr
    old.query("INSERT INTO django_migrations (app, name, applied) VALUES ('papers', '0999_later', '2030-01-01')")
    assert "from a newer VisionQ Workbench" in old.run().stderr
    [copy] = (old.data_dir / "copies").iterdir()
    copy.replace(old.data_dir / "visionq.sqlite3")
    assert old.query("SELECT name FROM sqlite_master ORDER BY name") == before


def test_a_ruined_database_is_named_and_can_be_replaced(backup, tmp_path):
    site = Site(tmp_path / "data", **ON_SQLITE)
    site.data_dir.mkdir()
    (site.data_dir / "visionq.sqlite3").write_bytes(b"noise" * 2000)
    assert site.run().stderr.startswith("Error: The database is damaged.")
    site.succeed("restore", backup, "--replace")
    assert site.query("SELECT slug FROM accounts_project") == [("lab",)]
