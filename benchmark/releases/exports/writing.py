"""Making an export's zip."""

import tempfile
from collections.abc import Callable
from contextlib import closing

from django.conf import settings

from benchmark.releases.exports import coco, hugging_face, visionq, workbench
from benchmark.releases.exports.bundle import Bundle
from benchmark.releases.models import Export, Release
from jobs.attempts import Attempt
from papers import files

WRITERS: dict[str, Callable[[Bundle, Release], None]] = {
    Export.Format.FOLDER: workbench.write_folder,
    Export.Format.ANNOTATIONS: workbench.write_annotations,
    Export.Format.BLIND: workbench.write_blind_pack,
    Export.Format.IMAGE_FOLDER: hugging_face.write_image_folder,
    Export.Format.PARQUET: hugging_face.write_parquet,
    Export.Format.VISIONQ: visionq.write_visionq,
    Export.Format.COCO: coco.write_coco,
}


def write_export(attempt: Attempt, export: Export) -> None:
    with tempfile.TemporaryFile(dir=settings.TEMP_DIR) as file:
        with closing(Bundle(file, lambda count: attempt.progress(0, 0, f"{count:,} files written"))) as bundle:
            WRITERS[export.format](bundle, export.release)
        size = file.tell()
        stored = files.store(file, ".zip")
    with attempt.writing():
        Export.objects.filter(pk=export.pk).update(file=stored, size=size)
        attempt.finish(f"{len(bundle.hashes):,} files, {size / 1e6:,.1f} MB")
