import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from django.conf import settings
from rest_framework.request import Request

from accounts.errors import RefusedError
from papers.intake.uploads import admit


@contextmanager
def uploaded_body(request: Request, name: str) -> Iterator[tuple[IO[bytes], int]]:
    """The file that is the request's body, and its size."""
    size = int(request.headers.get("Content-Length") or 0)
    admit(name, size)
    with tempfile.TemporaryFile(dir=settings.TEMP_DIR) as content:
        if request.stream:
            shutil.copyfileobj(request.stream, content)
        if content.tell() != size:
            raise RefusedError("The upload was cut off. Try again.")
        yield content, size
