import json
import subprocess
import sys
from pathlib import Path

import pytest

SEED = """
import json
from accounts.models import Role
from accounts.tokens import create_token
from tests import factories
from tests.visionq_site.routes import grow
project = Project.objects.create(name="Lab", slug="lab")
admin, author = factories.member(project, "admin", Role.ADMIN), factories.member(project, "author", Role.REVIEWER)
# From another sheet than the one whose content is overwritten.
point_id = grow(admin, author)["point_id"]
values = grow(admin, author) | {"point_id": point_id, "key": "d1"}
Project.objects.update(mode="solo")
User.objects.update(is_superuser=True)
print(json.dumps([create_token(author.user, "Fuzzing"), values]))
"""
CHECKS = "not_a_server_error,response_schema_conformance,content_type_conformance"


@pytest.mark.slow
@pytest.mark.parametrize("real_objects", [True, False])
def test_schemathesis_finds_no_server_error_and_no_answer_outside_the_schema(site, tmp_path, real_objects):
    """Once with ids that exist, so that bodies reach the actions, and once with any."""
    site.env["VISIONQ_API_REQUESTS_A_MINUTE"] = "1000000"
    token, values = json.loads(site.shell(SEED))
    fixed = values if real_objects else {"slug": "lab"}
    lines = [f'"path.{name}" = {json.dumps(value)}' for name, value in fixed.items()]
    (tmp_path / "schemathesis.toml").write_text("\n".join(["[parameters]", *lines]))
    site.start("serve", "--no-workers")  # So that nothing which it makes up is acted on.
    options = ["--checks", CHECKS, "--max-examples", "40", "--seed", "1", "--phases", "coverage,fuzzing"]
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{site.url}/api/v1/openapi.json", *options]
    result = subprocess.run(
        [*command, "--header", f"Authorization: Bearer {token}"], cwd=tmp_path, capture_output=True, text=True
    )
    print(result.stdout[-20_000:])
    assert result.returncode == 0, site.output[-10_000:]
