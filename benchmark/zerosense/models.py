from functools import cached_property

import msgspec
from django.db import models

from accounts.models import Project
from benchmark.providers.models import Connection
from benchmark.zerosense.readers import Reader
from benchmark.zerosense.recipe import CONDITION_LABELS, Condition, Recipe
from benchmark.zerosense.scoring.result import Result, Scoring, Status
from benchmark.zerosense.summary import Summary
from jobs.models import Job
from papers.models import FILE_NAME_LENGTH, Paper

MAX_NAME_LENGTH = 200


class Suite(models.Model):
    """Twin pages at each step of a sweep. It is frozen once it has its summary."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="suites")
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    recipe_json = models.JSONField()
    job = models.OneToOneField(Job, models.RESTRICT, related_name="+")
    next_place = models.JSONField(default=list, help_text="Where among its sources a further attempt goes on.")
    font_sha256 = models.CharField(max_length=64, blank=True)
    summary_json = models.JSONField(null=True)
    export_job = models.OneToOneField(Job, models.SET_NULL, null=True, related_name="+")
    export_file = models.CharField(max_length=FILE_NAME_LENGTH, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.name

    @cached_property
    def recipe(self) -> Recipe:
        return msgspec.convert(self.recipe_json, Recipe)

    @property
    def summary(self) -> Summary | None:
        return msgspec.convert(self.summary_json, Summary | None, str_keys=True)

    @property
    def has_opt_out(self) -> bool:
        return self.sources.filter(paper__opted_out=True).exists()


class SourceFile(models.Model):
    suite = models.ForeignKey(Suite, models.CASCADE, related_name="sources")
    name = models.TextField()
    file = models.CharField(max_length=FILE_NAME_LENGTH)
    paper = models.ForeignKey(Paper, models.SET_NULL, null=True, related_name="+")

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name


class LeftOut(models.Model):
    """A page of the sources that could not be made."""

    suite = models.ForeignKey(Suite, models.CASCADE, related_name="left_out")
    name = models.TextField()
    cause = models.TextField()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.name}: {self.cause}"


class Pair(models.Model):
    """One layout, with a twin for each condition."""

    suite = models.ForeignKey(Suite, models.CASCADE, related_name="pairs")
    number = models.PositiveIntegerField()
    name = models.TextField()
    dropped = models.PositiveIntegerField(help_text="Words of the source that their box could not hold.")
    text_tokens = models.JSONField(help_text="Of its natural twin, by model family.")

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint("suite", "number", name="one_pair_per_number")]

    def __str__(self) -> str:
        return self.name


class Twin(models.Model):
    pair = models.ForeignKey(Pair, models.CASCADE, related_name="twins")
    condition = models.CharField(max_length=10, choices=[(key.value, name) for key, name in CONDITION_LABELS.items()])
    text = models.TextField(help_text="Exactly what is drawn.")
    text_tokens = models.JSONField()
    bins = models.JSONField(help_text="How many of its words fall in each bin of probability.")
    draws_json = models.TextField(help_text="Each sampled word, with its probability, pool and relaxations.")

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return Condition(self.condition).label


class Page(models.Model):
    """One image of a twin."""

    twin = models.ForeignKey(Twin, models.CASCADE, related_name="pages")
    key = models.CharField(max_length=40, help_text="Its id in an export.")
    step = models.FloatField()
    side = models.PositiveSmallIntegerField()
    em = models.FloatField(help_text="The mean font size, in pixels.")
    image = models.CharField(max_length=FILE_NAME_LENGTH)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.key


class ReaderRun(models.Model):
    """One reader on one suite. Its job says how far it is."""

    suite = models.ForeignKey(Suite, models.CASCADE, related_name="runs")
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    job = models.OneToOneField(Job, models.RESTRICT, related_name="+")
    reader_json = models.JSONField(help_text="All that is needed to repeat the run, but for the key.")
    connection = models.ForeignKey(Connection, models.SET_NULL, null=True, related_name="+")
    upload = models.CharField(max_length=FILE_NAME_LENGTH, blank=True)
    scoring_json = models.JSONField(null=True, help_text="Empty for what suits the reader.")
    result_json = models.JSONField(null=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name

    @property
    def reader(self) -> Reader:
        return msgspec.convert(self.reader_json, Reader)  # type: ignore[no-any-return]

    @property
    def scoring(self) -> Scoring | None:
        return msgspec.convert(self.scoring_json, Scoring | None)

    @property
    def result(self) -> Result | None:
        return msgspec.convert(self.result_json, Result | None)


class Reading(models.Model):
    """What a reader made of one page."""

    run = models.ForeignKey(ReaderRun, models.CASCADE, related_name="readings")
    page = models.ForeignKey(Page, models.CASCADE, related_name="+")
    status = models.CharField(max_length=10, choices=[(status.value, status.label) for status in Status])
    text = models.TextField(blank=True, help_text="The transcription, or the cause of a failure.")
    accuracy = models.FloatField()
    input_tokens = models.PositiveIntegerField(null=True)
    output_tokens = models.PositiveIntegerField(null=True)
    cost = models.FloatField(default=0, help_text="In US dollars. A cached reply costs nothing.")

    class Meta:
        constraints = [models.UniqueConstraint("run", "page", name="one_reading_per_page")]
        indexes = [models.Index(fields=["run", "accuracy", "page"])]

    def __str__(self) -> str:
        return self.text
