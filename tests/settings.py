"""The real settings, on a temporary data folder. The developer's own installation is never touched."""

import atexit
import os
import shutil
import tempfile
from urllib.parse import urlsplit

for name in [name for name in os.environ if name.startswith("VISIONQ_") and not name.startswith("VISIONQ_TEST_")]:
    del os.environ[name]
os.environ["VISIONQ_DATA_DIR"] = tempfile.mkdtemp(prefix="visionq-tests-")
os.environ["DATABASE_URL"] = os.environ.get("VISIONQ_TEST_DATABASE_URL", "")
os.environ["REDIS_URL"] = os.environ.get("VISIONQ_TEST_REDIS_URL", "")
if os.environ["REDIS_URL"]:  # A database for each test process, so that one's workers never take another's messages.
    process = os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw")
    os.environ["REDIS_URL"] = urlsplit(os.environ["REDIS_URL"])._replace(path=f"/{process}").geturl()
atexit.register(shutil.rmtree, os.environ["VISIONQ_DATA_DIR"], ignore_errors=True)

from visionq_site.settings import *  # noqa: E402, F403
from visionq_site.settings import DATA_DIR, DATABASES  # noqa: E402

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
DATABASES["default"]["CONN_MAX_AGE"] = 0
if not os.environ["DATABASE_URL"]:
    # A file, because an in-memory database locks differently.
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "tests.sqlite3")}
