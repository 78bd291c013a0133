from django.http import FileResponse, Http404
from django.shortcuts import get_object_or_404
from django.utils.text import slugify

from accounts.access import Access
from benchmark.releases.models import Release
from benchmark.training.models import Training
from benchmark.training.pairs import Orders
from papers import files


def pairs_zip(access: Access, release: Release, orders: Orders) -> FileResponse:
    made = get_object_or_404(release.pair_sets.exclude(file=""), orders=orders)
    if release.opted_out:
        raise Http404
    return files.respond(made.file, download_as=f"{access.project.slug}-release-{release.number}-pairs-{orders}.zip")


def adapter_zip(access: Access, training_id: int) -> FileResponse:
    training = get_object_or_404(Training, release__project=access.project, pk=training_id)
    if training.adapter is None:
        raise Http404
    return files.respond(training.adapter.file, download_as=f"{slugify(training.name)}-adapter.zip")
