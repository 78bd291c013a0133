"""The environment variables that configure an installation. All of them are optional."""

import contextlib
import os
import secrets
import tempfile
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured

env = environ.Env()


def text(name: str, default: str = "") -> str:
    """An empty variable counts as unset, because Compose passes unset ones on as empty."""
    return os.environ.get(name, "").strip() or default


def whole_number(name: str, default: int, *, most: int) -> int:
    value = text(name, str(default))
    if not value.isdecimal() or not 1 <= int(value) <= most:
        raise ImproperlyConfigured(f"{name} must be a whole number from 1 to {most}, not {value!r}.")
    return int(value)


def choice(name: str, default: str, *others: str) -> str:
    value = text(name, default).lower()
    if value not in (default, *others):
        raise ImproperlyConfigured(f"{name} must be one of {', '.join((default, *others))}, not {value!r}.")
    return value


def address(name: str, *schemes: str) -> str:
    value = text(name)
    if value and urlsplit(value).scheme not in schemes:
        # The value may hold a password, so it is not repeated.
        raise ImproperlyConfigured(f"{name} must start with {' or '.join(f'{scheme}://' for scheme in schemes)}.")
    return value


def host_port_and_cores() -> tuple[str, int, int]:
    return (
        text("VISIONQ_HOST", "127.0.0.1"),
        whole_number("VISIONQ_PORT", 8000, most=65535),
        whole_number("VISIONQ_CORES", min(os.cpu_count() or 1, 4), most=256),
    )


def bucket_options() -> dict[str, str] | None:
    """Keys, region and endpoint come from boto3's own AWS_ variables."""
    if not (url := urlsplit(address("VISIONQ_S3_URL", "s3"))).scheme:
        return None
    if not find_spec("storages") or not find_spec("boto3"):
        raise ImproperlyConfigured("VISIONQ_S3_URL needs the s3 extra: pip install '.[s3]'.")
    if not text("VISIONQ_SECRET_KEY"):  # Each machine would otherwise generate its own.
        raise ImproperlyConfigured("VISIONQ_S3_URL needs VISIONQ_SECRET_KEY, the same on every machine.")
    return {"bucket_name": url.netloc, "location": url.path.strip("/")}


def data_folder() -> Path:
    folder = Path(text("VISIONQ_DATA_DIR", "~/.visionq")).expanduser().resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        for part in ("files", "queue", "tmp"):
            (folder / part).mkdir(mode=0o700, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(
            f"Cannot use {folder} as the data folder ({error.strerror}). Set VISIONQ_DATA_DIR to another."
        ) from error
    return folder


def stored_secret(path: Path) -> str:
    """Generates the secret once. Processes that start together all read the one that was linked first."""
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            with contextlib.suppress(FileExistsError):
                os.link(draft.name, path)
    return path.read_text().strip()
