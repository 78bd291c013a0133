"""Small real objects for tests: a figure has real pixels, and a sheet goes through the real actions."""

import io
import itertools
import zipfile

import msgspec
from django.utils.module_loading import autodiscover_modules
from PIL import Image

from accounts.access import Access
from accounts.models import Membership, User
from annotation import review, sheets
from annotation.content import Claim, Origin, Point
from benchmark.judging.judges import save_judge
from benchmark.judging.models import Judge
from benchmark.judging.recipes import Order
from benchmark.judging.runs import queue_judges
from benchmark.providers.calls import ModelSettings
from benchmark.releases.frozen import Settings
from benchmark.releases.models import Export
from benchmark.releases.requests import request_export, request_release
from jobs import attempts
from jobs.models import Job, Queue
from papers import files
from papers.intake.uploads import receive
from papers.models import Document, Figure, Page, Paper, Passage
from papers.png import png_of
from papers.proposals import ClaimProposal, PanelProposal, Proposals, Role
from papers.text import letters

PASSWORD = "correct horse battery"
CLAIM = "FineNet keeps the thin spokes that the other methods blur."
METHODS = {"Input": Role.INPUT, "BlurNet [3]": Role.BASELINE, "OldNet": Role.BASELINE, "FineNet": Role.PROPOSED}
FIGURE_LEFT, FIGURE_TOP, TILE, STEP, SCALE = 50, 60, 50, 55, 4
_numbers = itertools.count(1)


def member(project, name, role):
    user = User.objects.create_user(name, password=PASSWORD)
    Membership.objects.create(project=project, user=user, role=role)
    return Access(user, project, role)


def tile_colour(row, column, rows=2):
    return 30 + 25 * column, 40 + 20 * row, 220 - 10 * rows


def _sign(image, left, top, number):
    """Black squares in a tile's upper half spell its figure's number, so that no two figures look alike."""
    cell = SCALE * TILE // 8
    for bit in range(12):
        if number >> bit & 1:
            x, y = left + cell * (1 + bit % 6), top + cell * (1 + bit // 6)
            image.paste("black", (x, y, x + cell, y + cell))


def figure(project, *, methods=METHODS, rows=2, paper=None, score=0.9):
    """A grid of coloured tiles, one column for each method, with proposals that are right."""
    number = 1 + Figure.objects.count()
    image = Image.new("RGB", (STEP * len(methods) * SCALE, STEP * rows * SCALE), "white")
    panels = []
    for row, (column, (name, role)) in itertools.product(range(rows), enumerate(methods.items())):
        x, y = STEP * column, STEP * row
        image.paste(tile_colour(row, column, rows), tuple(SCALE * side for side in (x, y, x + TILE, y + TILE)))
        _sign(image, SCALE * x, SCALE * y, number)
        box = (FIGURE_LEFT + x, FIGURE_TOP + y, FIGURE_LEFT + x + TILE, FIGURE_TOP + y + TILE)
        panels.append(PanelProposal(box, name, role, row + 1))
    picture = files.store(png_of(image), ".png")
    pdf = files.store(f"document {number}".encode(), ".pdf")
    paper = paper or Paper.objects.create(
        project=project, key=Paper.key_for(pdf), title=f"Sharper Wheels, Part {number}"
    )
    document = Document.objects.create(project=project, paper=paper, name="paper.pdf", file=pdf, letters=letters(CLAIM))
    Page.objects.create(document=document, number=1, width=612, height=792, image=picture)
    passage = Passage.objects.create(document=document, page=1, box=[50, 600, 300, 640], text=CLAIM)
    return Figure.objects.create(
        project=project,
        paper=paper,
        document=document,
        number="1",
        page=1,
        box=[FIGURE_LEFT, FIGURE_TOP, FIGURE_LEFT + image.width / SCALE, FIGURE_TOP + image.height / SCALE],
        caption="Figure 1. Results on wheels.",
        image=picture,
        thumbnail=picture,
        inscriptions={picture: []},
        width=image.width,
        height=image.height,
        proposals=msgspec.to_builtins(Proposals(panels, [ClaimProposal(CLAIM, 1, tuple(passage.box), ["detail"])])),
        score=score,
        triage=Figure.Triage.COMPARISON,
    )


def content(figure, **changes):
    """Finished work: in each example the last method beats the other outputs. `changes` apply to every point."""
    done = sheets.content_from_proposals(figure.proposed)
    for panel in done.panels:
        panel.origin = Origin.CONFIRMED
    *rivals, winner = [method.key for method in done.methods if method.role in (Role.BASELINE, Role.PROPOSED)]
    done.claims = [Claim("c1", CLAIM, page=1)]
    fields = {"claim": "c1", "winner": winner, "leaf": "detail", "confirmed": True, **changes}
    done.points = [
        Point(f"d{row}", **{"example": example.key, "rivals": [*rivals], **fields})
        for row, example in enumerate(done.examples, 1)
    ]
    return done


def save(access, sheet, content):
    return sheets.save_sheet(access, sheet, content, sheet.revision, f"save-{next(_numbers)}")


def submitted_sheet(author, on=None, **changes):
    sheet = sheets.create_sheet(author, on or figure(author.project))
    sheets.submit_sheet(author, sheet, save(author, sheet, content(sheet.figure, **changes)))
    return sheet


def decide(reviewer, point, verdict="approve", **details):
    point.refresh_from_db()
    review.review(reviewer, point, review.Decision(review.Verdict(verdict), point.fingerprint, **details))
    point.refresh_from_db()
    return point


def approve(reviewer, sheet):
    for point in sheet.data_points.all():
        decide(reviewer, point)
    return sheet


def release(admin, new_split=False, **settings):
    job = request_release(admin, Settings(**settings), new_split=new_split)
    work()
    job.refresh_from_db()
    assert job.state == "done", job.message
    return admin.project.releases.first()


def judge(admin, connection, name="tiny-vlm", **settings):
    connection.projects.add(admin.project)
    model = ModelSettings(**{"api": connection.api, "name": name, "temperature": 0, **settings})
    return save_judge(admin, Judge.objects.filter(name=name).first() or Judge(connection=connection), model)


def queue_model(admin, release, connection, order=None, **settings):
    return queue_judges(admin, release, [judge(admin, connection, **settings)], order or Order())[0]


def export(admin, release, format, folder=None):
    """Returns the zip's bytes, or with `folder` unpacks it there."""
    made = request_export(admin, release, Export.Format(format))
    work()
    made.refresh_from_db()
    assert made.file, made.job.message
    if folder is None:
        return files.read(made.file)
    zipfile.ZipFile(io.BytesIO(files.read(made.file))).extractall(folder)
    return folder


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def upload(access, name, content, paper=None):
    """Returns the job, once it has ended; None if the project had the file already."""
    received = receive(access, name, io.BytesIO(content), len(content), paper)
    work()
    return received and Job.objects.get(pk=received.job_id)


def work():
    """Does what the workers do, in this process, until no job is ready."""
    autodiscover_modules("tasks")
    while attempt := next(filter(None, (attempts.claim_next(queue, "tests") for queue in Queue.values)), None):
        attempts.run(attempt)
