"""Loading a Hugging Face model, with each way of failing put in words. Needs the `ml` extra only when called."""

import os
import platform
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from importlib.util import find_spec

from accounts.errors import RefusedError

ML_PACKAGES = ("torch", "transformers", "peft", "trl")
NO_ML_EXTRA = (
    "This needs the ml extra, which is not installed where the work runs. "
    "Install it in the checkout with: .venv/bin/pip install '.[ml]'"
)


def has_ml_extra() -> bool:
    return all(map(find_spec, ML_PACKAGES))


def require_ml_extra() -> None:
    if not has_ml_extra():
        raise RefusedError(NO_ML_EXTRA)
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")


def versions(*packages: str) -> dict[str, str]:
    return {"python": platform.python_version()} | {name: version(name) for name in ("visionq-workbench", *packages)}


@contextmanager
def loading(name: str) -> Iterator[None]:
    """Wrap each `from_pretrained` in it."""
    require_ml_extra()
    try:
        yield
    except OSError as error:
        raise RefusedError(
            f"“{name}” could not be downloaded or read ({_first_line(error)}). Check its name; for a gated model, "
            "accept its licence and set HF_TOKEN; without internet, give the folder that holds it."
        ) from error
    except (ValueError, ImportError) as error:
        raise RefusedError(f"“{name}” cannot be loaded: {_first_line(error)}") from error


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0][:200]
