from functools import cached_property

import msgspec
from django.db import models

from accounts.models import Project, User
from benchmark.judging.recipes import Condition, Recipe
from benchmark.providers.calls import ModelSettings
from benchmark.providers.models import Adapter, Connection
from benchmark.releases.models import Question, Release
from jobs.models import Job

NAME_LENGTH = 300


class Judge(models.Model):
    """A model and how to call it, kept so that it can be run on any release."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="judges")
    name = models.CharField(max_length=NAME_LENGTH)
    connection = models.ForeignKey(Connection, models.CASCADE, related_name="+")
    adapter = models.ForeignKey(Adapter, models.CASCADE, null=True, related_name="judges")
    settings = models.JSONField()
    billions = models.FloatField(null=True, help_text="Of parameters.")

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint("project", "name", name="one_judge_per_name")]

    def __str__(self) -> str:
        return self.name

    @property
    def model(self) -> ModelSettings:
        """At its connection's present address."""
        where = {"api": self.connection.api, "address": self.connection.base_url}
        return msgspec.convert(self.settings | where, ModelSettings)


class Run(models.Model):
    """One judge on one release. Its job says how far it is."""

    class Kind(models.TextChoices):
        MODEL = "model"
        RANDOM = "random", "Random baseline"
        SHARPNESS = "sharpness", "Sharpness baseline"
        IMPORTED = "imported"
        PERSON = "person"

    BASELINES = (Kind.RANDOM, Kind.SHARPNESS)

    release = models.ForeignKey(Release, models.CASCADE, related_name="runs")
    job = models.OneToOneField(Job, models.RESTRICT, null=True, related_name="+", help_text="A person has none.")
    kind = models.CharField(max_length=10, choices=Kind)
    name = models.CharField(max_length=NAME_LENGTH)
    judge = models.ForeignKey(Judge, models.SET_NULL, null=True, related_name="runs")
    person = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    connection = models.ForeignKey(Connection, models.SET_NULL, null=True, related_name="+")
    recipe = models.JSONField()
    billions = models.FloatField(null=True, help_text="Of parameters.")
    budget = models.FloatField(null=True, help_text="In US dollars.")
    is_withdrawn = models.BooleanField(default=False, help_text="Cancelled, or taken off the leaderboard.")
    result = models.JSONField(null=True, help_text="A `Result`, once every call has a reply.")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint("release", "person", name="one_quiz_per_person")]

    def __str__(self) -> str:
        return self.name

    @property
    def is_baseline(self) -> bool:
        return self.kind in self.BASELINES

    @cached_property
    def parsed_recipe(self) -> Recipe:
        return msgspec.convert(self.recipe, Recipe)

    @property
    def state(self) -> str:
        if self.is_withdrawn:
            return "withdrawn" if self.result else "cancelled"
        if self.job and self.job.is_unfinished:
            return self.job.state
        if self.result or self.job is None:
            return "finished"
        return "failed" if self.kind == self.Kind.IMPORTED else "paused"


class Reply(models.Model):
    class Status(models.TextChoices):
        ANSWERED = "answered"
        UNPARSED = "unparsed", "No clear letter"
        TRUNCATED = "truncated", "Cut off"
        REFUSED = "refused"
        ERROR = "error", "Call failed"

    run = models.ForeignKey(Run, models.CASCADE, related_name="replies", db_index=False)
    question = models.ForeignKey(Question, models.CASCADE, related_name="+")
    condition = models.CharField(max_length=30, default=Condition.STANDARD.value)
    shift = models.PositiveSmallIntegerField(default=0, help_text="Which cyclic order of the options was shown.")

    status = models.CharField(max_length=10, choices=Status)
    text = models.TextField(blank=True)
    reasoning = models.TextField(blank=True)
    letter = models.CharField(max_length=1, blank=True)
    correct = models.BooleanField()
    input_tokens = models.PositiveIntegerField(null=True)
    output_tokens = models.PositiveIntegerField(null=True)
    latency_ms = models.PositiveIntegerField(null=True)
    cost = models.FloatField(null=True, help_text="In US dollars, when the reply was first given.")
    cached = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint("run", "condition", "shift", "question", name="one_reply_per_call"),
            models.CheckConstraint(
                condition=models.Q(correct=False) | models.Q(status="answered"), name="only_an_answer_is_correct"
            ),
        ]

    def __str__(self) -> str:
        return self.text
