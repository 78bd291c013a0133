from typing import Any

import msgspec

from benchmark.releases.building import build_release
from benchmark.releases.requests import BUILD, Settings
from jobs.attempts import Attempt, handles


@handles(BUILD)
def build(attempt: Attempt, settings: dict[str, Any]) -> None:
    build_release(attempt, msgspec.convert(settings, Settings))
