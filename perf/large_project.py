"""Fills a project with copies of a few hundred real sheets. It runs inside the application."""

import copy
import random

import msgspec
from django.db import connection, transaction

from accounts.access import Access
from accounts.models import AuditEvent, Role
from annotation import sheets
from annotation.agreement.comparing import compare
from annotation.content import Content
from annotation.models import Case, DataPoint, GateFailure, Sheet
from jobs.models import Job
from papers import files
from papers.intake.pictures import write_pictures
from papers.intake.storing import store_figure
from papers.models import Document, Figure, Page, Paper, Passage
from papers.proposals import FigureImages, FoundFigure
from papers.task_types import TASK_TYPES
from papers.text import letters
from taxonomy.codebook import NO_LEAF_FITS, starter_codebook
from tests import factories
from tests.editor import figures

FIGURES_PER_PAPER, POINTS_PER_FIGURE, ANNOTATORS, MODEL_SHEETS = 6, 4, 20, 120
METHODS = {name: role for name, role in figures.METHODS.items() if name != "GrainNet"}
WAITING_SHARE, DOUBLE_SHARE, FAILING_SHARE = 0.05, 0.1, 0.02
STATES = {"validated": 16, "submitted": 3, "rejected": 1}
PARAGRAPHS = [f"{number}. {figures.ASIDE * 8}" for number in range(100)]


def finished(figure: Figure, dice: random.Random) -> Content:
    """Leaves are used by Zipf's law, and one claim in 25 fits none."""
    keys = [leaf.key for leaf in starter_codebook().leaves if leaf.axis != "prompt_match"]
    content = factories.content(figure)
    del content.points[POINTS_PER_FIGURE:]
    for point in content.points:
        point.criterion = f"the spokes of wheel {dice.randrange(10**6)}"  # Copies of one picture would be duplicates.
        [point.leaf] = dice.choices(keys, [1 / rank for rank in range(1, len(keys) + 1)])
        if dice.random() < 0.04:
            point.leaf, point.reason = None, NO_LEAF_FITS.key
    return content


def fill(admin: Access, count: int) -> None:
    """Adds `count` figures with 25 panels and 4 data points each, and a twentieth as many that wait in the queue."""
    dice, project = random.Random(0), admin.project
    people = [factories.member(project, f"annotator{number}", Role.ANNOTATOR) for number in range(ANNOTATORS)]
    models = []
    with transaction.atomic():
        for _ in range(MODEL_SHEETS):
            sheet = sheets.create_sheet(people[0], _ingested(figures.comparison(project, methods=METHODS, rows=5)))
            sheets.submit_sheet(people[0], sheet, factories.save(people[0], sheet, finished(sheet.figure, dice)))
            models.append((Sheet.objects.select_related("figure").get(pk=sheet.pk), list(sheet.data_points.all())))
        annotated = count // FIGURES_PER_PAPER
        for number in range(round(annotated * (1 + WAITING_SHARE))):
            chosen = dice.choices(models, k=FIGURES_PER_PAPER)
            made = _paper(admin, number, [sheet.figure for sheet, _ in chosen], dice, whole=number >= annotated)
            if number < annotated:
                _annotate(admin, made, chosen, dice.choice(people), dice)
    if connection.vendor == "postgresql":  # As autovacuum would have by then.
        connection.cursor().execute("VACUUM ANALYZE")


def _ingested(figure: Figure) -> Figure:
    """With what an ingest stores of its pixels."""
    found = FoundFigure(figure.number, 1, figure.bounds, figure.caption, figure.score, True, figure.proposed)
    images = FigureImages(files.read(figure.image), None, figure.width, figure.height)
    with files.scratch_folder() as folder:
        figure.looks = store_figure(found, write_pictures(found, images, folder))["looks"]
    figure.save()
    return figure


def _paper(admin: Access, number: int, models: list[Figure], dice: random.Random, *, whole: bool) -> list[Figure]:
    """Only the papers that will be opened get a text of the usual length."""
    paper = Paper.objects.create(
        project=admin.project,
        key=f"paper_{number}",
        title=f"A Paper with a Title of the Usual Length, Part {number}",
        venue=dice.choice(["CVPR", "ICCV", "ECCV"]),
        year=dice.randrange(2020, 2026),
        task_type=dice.choice(list(TASK_TYPES)[: dice.randrange(1, 26)]),
    )
    texts = [factories.CLAIM, figures.RESULTS, *PARAGRAPHS] if whole else [factories.CLAIM]
    document = Document.objects.create(
        project=admin.project, paper=paper, name="paper.pdf", file=f"{number}.pdf", letters=letters(" ".join(texts))
    )
    pages = range(1, 11 if whole else 2)
    Page.objects.bulk_create(
        Page(document=document, number=n, width=612, height=792, image=models[0].image) for n in pages
    )
    Passage.objects.bulk_create(Passage(document=document, page=1, box=[0, 0, 9, 9], text=text) for text in texts)
    # The waiting figures score lowest, as they do late in a project.
    scores = (dice.random() / 2 + (0 if whole else 0.5) for _ in models)
    return Figure.objects.bulk_create(
        _copy(
            each, paper=paper, document=document, score=next(scores), annotated_at=None if whole else each.annotated_at
        )
        for each in models
    )


def _annotate(admin: Access, made: list[Figure], models: list, author: Access, dice: random.Random) -> None:
    project, points = admin.project, []
    copies = Sheet.objects.bulk_create(
        _copy(model, figure=figure, author=author.user, seconds_worked=dice.uniform(30, 300))
        for (model, _), figure in zip(models, made, strict=True)
    )
    for sheet, (_, rows) in zip(copies, models, strict=True):
        for row, state in zip(rows, dice.choices(list(STATES), list(STATES.values()), k=len(rows)), strict=True):
            verdict = {
                "reviewer": admin.user,
                "reviewed_at": sheet.submitted_at,
                "passed_first_time": state == "validated",
            }
            own = {
                "sheet": sheet,
                "paper": sheet.figure.paper,
                "author": author.user,
                "twin_key": dice.randbytes(16).hex(),
            }
            points.append(_copy(row, state=state, **own, **({} if state == "submitted" else verdict)))
        if dice.random() < DOUBLE_SHARE:
            comparison = msgspec.to_builtins(compare(sheet.parsed, sheet.parsed))
            Case.objects.create(project=project, figure=sheet.figure, state="agreed", comparison=comparison)
    DataPoint.objects.bulk_create(points)
    failing = (point for point in points if dice.random() < FAILING_SHARE)
    GateFailure.objects.bulk_create(GateFailure(data_point=point, gate="has_claim", blocks=True) for point in failing)
    AuditEvent.objects.bulk_create(
        AuditEvent(project=project, actor=admin.user, action="data_point.validated") for _ in points
    )
    Job.objects.bulk_create(Job(project=project, task="papers.read_text", queue="default", state="done") for _ in made)


def _copy(row, **changes):
    twin = copy.copy(row)
    for name, value in {"pk": None, **changes}.items():
        setattr(twin, name, value)
    return twin
