from typing import Any

import msgspec

from accounts.errors import RefusedError
from benchmark.releases import building
from benchmark.releases.exports.writing import write_export
from benchmark.releases.frozen import Settings
from benchmark.releases.imports.importing import run_import
from benchmark.releases.models import Export, Import
from benchmark.releases.requests import BUILD, EXPORT, FORECAST, IMPORT, REBUILD
from jobs.attempts import Attempt, handles


@handles(FORECAST)
def forecast(attempt: Attempt, settings: dict[str, Any], new_split: bool) -> None:
    building.forecast_release(attempt, msgspec.convert(settings, Settings), new_split=new_split)


@handles(BUILD)
def build(attempt: Attempt, settings: dict[str, Any], new_split: bool) -> None:
    building.build_release(attempt, msgspec.convert(settings, Settings), new_split=new_split)


@handles(REBUILD)
def rebuild(attempt: Attempt, release_id: int) -> None:
    building.rebuild_without_opt_outs(attempt, attempt.access.project.releases.get(pk=release_id))


@handles(EXPORT)
def export(attempt: Attempt) -> None:
    if (wanted := Export.objects.filter(job=attempt.job).first()) is None:
        raise RefusedError("This download has been withdrawn.")
    write_export(attempt, wanted)


@handles(IMPORT)
def import_release(attempt: Attempt, dry_run: bool, skip_faults: bool) -> None:
    if (upload := Import.objects.filter(job=attempt.job, is_applied=False).first()) is None:
        raise RefusedError("A later job has taken this import over.")
    run_import(attempt, upload, dry_run=dry_run, skip_faults=skip_faults)
