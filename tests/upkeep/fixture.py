"""Makes this version's sample backup, which every later version must restore: python -m tests.upkeep.fixture"""

import tempfile
from importlib.metadata import version
from pathlib import Path

from tests.site import ON_SQLITE, Site

FOLDER = Path(__file__).with_name("backups")
# One of everything that has a page, with pictures that take little room.
SEED = """
from accounts.models import Role
from tests import factories
from tests.visionq_site.routes import grow
project = Project.objects.create(name="Lab", slug="lab")
admin = factories.member(project, "admin", Role.ADMIN)
grow(admin, factories.member(project, "annotator", Role.ANNOTATOR))
Job.objects.unfinished().update(state="cancelled")
admin.log("sample.made", note="Naïve ✓ \\\\u0000 'quoted'")
"""


def make_backup(target: Path) -> Path:
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder, "data"), **ON_SQLITE) as site:
        site.succeed("manage", "migrate")
        site.shell(SEED)
        site.succeed("backup", target)
    return target


if __name__ == "__main__":
    sample = FOLDER / f"{version('visionq-workbench')}.zip"
    sample.unlink(missing_ok=True)
    print(make_backup(sample))
