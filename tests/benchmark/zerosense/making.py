"""Suites and pages for the tests."""

import io
import json
import zipfile

import numpy as np
from django.utils.module_loading import autodiscover_modules
from PIL import Image

from benchmark.zerosense.inputs import own_font
from benchmark.zerosense.layouts.sources import parts_of
from benchmark.zerosense.models import Page
from benchmark.zerosense.recipe import PageStyle, Recipe, Source
from benchmark.zerosense.rendering import render_all
from benchmark.zerosense.runs import upload_transcriptions
from benchmark.zerosense.suites import Upload, create_suite
from jobs import attempts
from jobs.models import Job

SMALL = PageStyle(width=180, height=180, margin=10)
SENTENCE = "The ferry leaves the island at seven, and most of its passengers are already standing on the quay."


def small(**changes):
    return Recipe(**{"pages": 3, "style": SMALL, "steps": (360, 180, 90), **changes})


def layouts_of(recipe, files=None):
    return [page for part in parts_of(recipe, files or {}) for page in part.pages()]


def rendered(recipe, files=None):
    return render_all(recipe, own_font(files or {}), layouts_of(recipe, files))


def from_files(folder, contents, **changes):
    """Returns a recipe and its files."""
    for name, content in contents.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
    return Recipe(**{"source": Source.FILES, **changes}), {name: folder / name for name in contents}


def annotated(image, *regions):
    """An OmniDocBench page, with its sides swapped. A region is a box and its text."""
    dets = [
        {"category_type": "text_block", "poly": [x0, y0, x1, y0, x1, y1, x0, y1], "order": order, "text": text}
        for order, ((x0, y0, x1, y1), text) in enumerate(regions)
    ]
    return {"page_info": {"image_path": image, "width": 800, "height": 400}, "layout_dets": dets}


def png(image=None):
    (image or Image.new("RGB", (400, 800), "white")).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def pixels(twin, step=0):
    return np.asarray(Image.open(io.BytesIO(twin.pages[step].png)))


def zipped(contents):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in contents.items():
            archive.writestr(name, content)
    return file.getvalue()


def upload(name, content):
    return Upload(name, io.BytesIO(content), len(content))


def json_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records).encode()


def carry_out(job):
    """Does this job alone, as a worker would."""
    autodiscover_modules("tasks")
    job.refresh_from_db()
    job.attempt += 1
    Job.objects.filter(pk=job.pk).update(state=Job.State.RUNNING, attempt=job.attempt)
    attempts.run(attempts.Attempt(job))
    job.refresh_from_db()
    return job


def finished(row):
    carry_out(row.job)
    row.refresh_from_db()
    return row


def suite(admin, recipe=None, uploads=(), **options):
    return finished(create_suite(admin, "", recipe or small(), uploads, **options))


def pages_of(made):
    return list(Page.objects.filter(twin__pair__suite=made).select_related("twin__pair"))


def misread(page):
    """A reader that is perfect on natural text, and loses half of the nonsense on the smallest pages."""
    text = page.twin.text
    return text[: len(text) // 2] if page.twin.condition == "zerosense" and page.side == 90 else text


def uploaded_run(admin, made):
    lines = json_lines({"id": page.key, "transcription": misread(page)} for page in pages_of(made))
    return finished(upload_transcriptions(admin, made, upload("mine.jsonl", lines)))
