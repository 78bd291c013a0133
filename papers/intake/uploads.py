"""Taking files in. Nothing here opens a file's content; a worker does that."""

from datetime import timedelta
from typing import IO

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from accounts.access import Access
from accounts.errors import RefusedError
from accounts.models import Project
from jobs.control import Task, enqueue
from jobs.models import Job
from papers import files
from papers.intake.kinds import Kind, clean_name, kind_of, size_limit
from papers.models import Document, Paper, Upload

INGEST = Task("papers.ingest")
EXTRACT_AGAIN = Task("papers.extract_again")
BATCH_GAP = timedelta(seconds=10)  # After such a pause, progress counts from zero again.


def admit(name: str, size: int) -> Kind:
    """Refuses a file that is too large before any of it is read."""
    kind = kind_of(name) or Kind.PDF  # Preprint servers name PDFs such as "2401.01234v2".
    if size > (limit := size_limit(kind)):
        raise RefusedError(f"It is {size / 1e6:,.0f} MB, and the limit for such a file is {limit / 1e6:,.0f} MB.")
    return kind


def receive(access: Access, name: str, content: IO[bytes], size: int, paper: Paper | None = None) -> Upload | None:
    """Stores a file and queues its ingest, into `paper` if one is given. None means that the project has it already."""
    kind = admit(name, size)
    if paper and kind not in {Kind.PDF, Kind.IMAGE}:
        raise RefusedError("Only PDFs and images can be added to a paper.")
    name, file = clean_name(name), files.store(content, kind)
    with transaction.atomic():
        uploads = access.project.uploads
        if holds(access.project, file) or uploads.filter(file=file, job__state__in=Job.UNFINISHED).exists():
            return None
        is_recent = Q(job__state__in=Job.UNFINISHED) | Q(job__finished_at__gt=timezone.now() - BATCH_GAP)
        if not uploads.filter(is_recent).exists():
            uploads.filter(job__state=Job.State.DONE, note="").delete()
        uploads.filter(file=file).delete()
        job = enqueue(access, INGEST, f"Read {name}", name=name, file=file, paper_id=paper and paper.pk)
        return Upload.objects.create(project=access.project, job=job, name=name, file=file)


def holds(project: Project, file: str) -> bool:
    if file.endswith(Kind.PDF):
        return project.documents.filter(file=file).exists()
    return project.papers.filter(key=Paper.key_for(file)).exists()


def clear_ended(access: Access) -> None:
    access.project.uploads.exclude(job__state__in=Job.UNFINISHED).delete()


def extract_again(access: Access, document: Document) -> Job:
    return enqueue(
        access, EXTRACT_AGAIN, f"Read {document.name} again", paper_id=document.paper_id, document_id=document.pk
    )
