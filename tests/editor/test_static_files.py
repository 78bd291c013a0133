import gzip

import pytest
from django.conf import settings

pytestmark = pytest.mark.django_db
SCRIPT = "js/editor/commands.js"


def test_scripts_are_compressed_for_browsers_that_accept_it(client):
    written = (settings.STATICFILES_DIRS[0] / SCRIPT).read_bytes()

    compressed = client.get(f"/static/{SCRIPT}", headers={"accept-encoding": "gzip"})
    plain = client.get(f"/static/{SCRIPT}")

    assert gzip.decompress(b"".join(compressed.streaming_content)) == written
    assert b"".join(plain.streaming_content) == written


def test_an_unchanged_script_is_not_sent_again(client):
    first = client.get(f"/static/{SCRIPT}", headers={"accept-encoding": "gzip"})

    again = client.get(f"/static/{SCRIPT}", headers={"accept-encoding": "gzip", "if-none-match": first["ETag"]})

    assert again.status_code == 304
