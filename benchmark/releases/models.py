from collections.abc import Callable, Iterator
from functools import cached_property
from typing import TypeVar, cast

import msgspec
from django.core.cache import cache
from django.db import models

from accounts.models import Project
from annotation.blind.question import LETTERS, MAX_CHOICES
from annotation.models import DataPoint
from benchmark.releases.frozen import Frozen, PaperDetails, Summary
from jobs.models import Job
from papers.models import FILE_NAME_LENGTH, Paper, Side
from taxonomy.codebook import Codebook
from taxonomy.models import parse_codebook

BATCH = 500
T = TypeVar("T")


class WholeReleases(models.Manager["Release"]):
    def get_queryset(self) -> models.QuerySet["Release"]:
        return super().get_queryset().filter(number__isnull=False).defer("codebook_json", "papers")


class Release(models.Model):
    """It gets its number, and can be seen, only once all its questions are stored. From then on it never changes."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="releases")
    number = models.PositiveIntegerField(null=True)
    job = models.ForeignKey(Job, models.RESTRICT, related_name="+")
    is_imported = models.BooleanField(default=False)
    summary_json = models.TextField(help_text="Text, because jsonb would reorder its keys and so change exports.")
    codebook_json = models.TextField()
    papers = models.JSONField()
    built_at = models.DateTimeField(auto_now_add=True)

    objects = WholeReleases()
    with_partial = models.Manager["Release"]()

    class Meta:
        ordering = ["-number"]
        constraints = [models.UniqueConstraint("project", "number", name="one_release_per_number")]

    def __str__(self) -> str:
        return f"Release {self.number}"

    def remembered(self, name: str, work_out: Callable[[], T]) -> T:
        """For what follows from it alone. `built_at` tells it from an earlier one with its id, as after a restore."""
        return cast(T, cache.get_or_set(f"release-{self.pk}-{self.built_at.timestamp()}-{name}", work_out, None))

    @cached_property
    def summary(self) -> Summary:
        return msgspec.json.decode(self.summary_json, type=Summary)

    @property
    def codebook(self) -> Codebook:
        return parse_codebook(self.codebook_json)

    @cached_property
    def paper_details(self) -> dict[str, PaperDetails]:
        return {paper.id: paper for paper in msgspec.convert(self.papers, list[PaperDetails])}

    @cached_property
    def opted_out(self) -> list[Paper]:
        """Its papers whose authors have since opted out. While there are any, it cannot be downloaded."""
        held = self.project.papers.filter(opted_out=True)
        return [paper for paper in held if paper.key in self.paper_details]

    def frozen_questions(self, **conditions: object) -> Iterator[Frozen]:
        """By key. Sorted here, because databases order text differently; fetched in batches, to keep memory flat."""
        ids = [pk for _, pk in sorted(self.questions.filter(**conditions).values_list("key", "pk"))]
        for start in range(0, len(ids), BATCH):
            rows = Question.objects.filter(pk__in=ids[start : start + BATCH]).values(*Frozen.__struct_fields__)
            yield from sorted(msgspec.convert(list(rows), list[Frozen]), key=lambda question: question.key)


class Question(models.Model):
    """It has its own crops and text, so it can be composed again in any order, whatever becomes of its data point."""

    release = models.ForeignKey(Release, models.CASCADE, related_name="questions")
    key = models.CharField(max_length=200)
    # A data point can be deleted while a release is being stored, so the database does not check this link.
    data_point = models.ForeignKey(DataPoint, models.DO_NOTHING, null=True, db_constraint=False, related_name="+")
    paper_key = models.CharField(max_length=40)
    side = models.CharField(max_length=10, choices=Side)
    in_benchmark = models.BooleanField()
    in_training = models.BooleanField()
    axis = models.CharField(max_length=100)
    leaf = models.CharField(max_length=100)
    mode = models.CharField(max_length=20)
    claim = models.TextField(blank=True)
    criterion = models.TextField(blank=True)
    failed_gates = models.TextField(blank=True)

    text = models.TextField()
    methods = models.JSONField()
    winner = models.PositiveSmallIntegerField(help_text="An index into `methods`.")
    crops = models.JSONField(help_text="Stored files, in the order of `methods`; none if imported without images.")
    context_roles = models.JSONField()
    context_crops = models.JSONField()
    composite = models.CharField(max_length=FILE_NAME_LENGTH, blank=True)
    source = models.JSONField(null=True)
    figure_image = models.CharField(max_length=FILE_NAME_LENGTH, blank=True)

    class Meta:
        ordering = ["key"]
        constraints = [
            models.UniqueConstraint("release", "key", name="one_question_per_key"),
            models.CheckConstraint(condition=models.Q(winner__lt=MAX_CHOICES), name="winner_is_a_choice"),
        ]

    def __str__(self) -> str:
        return self.key

    @property
    def answer(self) -> str:
        return LETTERS[self.winner]

    @property
    def letters(self) -> str:
        return LETTERS[: len(self.methods)]

    @property
    def options(self) -> list[tuple[str, str]]:
        return list(zip(self.letters, self.methods, strict=True))


class Rendering(models.Model):
    """The file that a recipe for a crop or composite gave, so that a later release need not render it again."""

    recipe = models.CharField(max_length=64, primary_key=True)
    file = models.CharField(max_length=FILE_NAME_LENGTH)

    def __str__(self) -> str:
        return self.file


class Forecast(models.Model):
    """What a release would have held when it was last previewed."""

    project = models.OneToOneField(Project, models.CASCADE, related_name="+")
    summary_json = models.TextField()
    made_at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return f"Forecast of {self.made_at}"

    @property
    def summary(self) -> Summary:
        return msgspec.json.decode(self.summary_json, type=Summary)


class Export(models.Model):
    class Format(models.TextChoices):
        FOLDER = "folder", "Workbench folder"
        IMAGE_FOLDER = "imagefolder", "Hugging Face image folder"
        PARQUET = "parquet", "Hugging Face Parquet"
        VISIONQ = "visionq", "The VisionQ authors' format"
        COCO = "coco", "COCO"
        BLIND = "blind", "Blind pack"
        ANNOTATIONS = "annotations", "Annotations only"

    release = models.ForeignKey(Release, models.CASCADE, related_name="exports")
    format = models.CharField(max_length=20, choices=Format)
    job = models.OneToOneField(Job, models.CASCADE, related_name="+")
    file = models.CharField(max_length=FILE_NAME_LENGTH, blank=True, help_text="A zip, once the job is done.")
    size = models.PositiveBigIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint("release", "format", name="one_export_per_format")]

    def __str__(self) -> str:
        return self.get_format_display()


class Import(models.Model):
    """An uploaded release, with the report of its dry run."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="imports")
    name = models.TextField()
    file = models.CharField(max_length=FILE_NAME_LENGTH)
    job = models.OneToOneField(Job, models.CASCADE, related_name="+")
    report = models.JSONField(null=True)
    is_applied = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.name
