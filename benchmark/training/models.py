import msgspec
from django.db import models

from benchmark.judging.models import Run
from benchmark.providers.models import Adapter, Connection
from benchmark.releases.models import Release
from benchmark.training.recipes import Recipe
from jobs.models import Job
from papers.models import FILE_NAME_LENGTH


class PairSet(models.Model):
    """A release's pairs under one choice of option orders. It is made once, for downloads and trainings alike."""

    release = models.ForeignKey(Release, models.CASCADE, related_name="pair_sets")
    orders = models.CharField(max_length=10)
    job = models.OneToOneField(Job, models.RESTRICT, related_name="+")
    file = models.CharField(max_length=FILE_NAME_LENGTH, blank=True, help_text="A zip, once the job is done.")
    size = models.PositiveBigIntegerField(default=0)
    counts = models.JSONField(null=True, help_text="The `PairCounts` of its training split.")

    class Meta:
        constraints = [models.UniqueConstraint("release", "orders", name="one_pair_set_per_orders")]

    def __str__(self) -> str:
        return f"Pairs ({self.orders})"


class Training(models.Model):
    release = models.ForeignKey(Release, models.CASCADE, related_name="trainings")
    name = models.CharField(max_length=260)
    connection = models.ForeignKey(Connection, models.SET_NULL, null=True, related_name="+")
    pairs = models.ForeignKey(PairSet, models.RESTRICT, null=True, related_name="+", help_text="None if uploaded.")
    job = models.OneToOneField(Job, models.RESTRICT, null=True, related_name="+")
    recipe = models.JSONField()
    curve = models.JSONField(default=list)
    checkpoint = models.CharField(max_length=FILE_NAME_LENGTH, blank=True, help_text="A zip of the working folder.")
    chosen_step = models.PositiveIntegerField(null=True)
    adapter = models.OneToOneField(Adapter, models.SET_NULL, null=True, related_name="+")
    base_run = models.ForeignKey(Run, models.SET_NULL, null=True, related_name="+")
    tuned_run = models.ForeignKey(Run, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name

    @property
    def parsed_recipe(self) -> Recipe:
        return msgspec.convert(self.recipe, Recipe)
