from django.db import models

from benchmark.providers.models import Connection
from benchmark.releases.models import Question, Release
from jobs.models import Job


class Run(models.Model):
    """One judge on one release. Its job says how far it is."""

    class Kind(models.TextChoices):
        MODEL = "model"
        RANDOM = "random", "Random baseline"
        SHARPNESS = "sharpness", "Sharpness baseline"

    release = models.ForeignKey(Release, models.CASCADE, related_name="runs")
    job = models.OneToOneField(Job, models.RESTRICT, related_name="+")
    kind = models.CharField(max_length=10, choices=Kind)
    name = models.CharField(max_length=300)
    connection = models.ForeignKey(Connection, models.SET_NULL, null=True, related_name="+")
    recipe = models.JSONField(help_text="All that is needed to repeat the run, but for the key.")
    result = models.JSONField(null=True, help_text="A `Result`, once every question has a reply.")

    def __str__(self) -> str:
        return self.name

    @property
    def is_baseline(self) -> bool:
        return self.kind != self.Kind.MODEL


class Reply(models.Model):
    class Status(models.TextChoices):
        ANSWERED = "answered"
        UNPARSED = "unparsed", "No clear letter"
        TRUNCATED = "truncated", "Cut off"
        REFUSED = "refused"
        ERROR = "error", "Call failed"

    run = models.ForeignKey(Run, models.CASCADE, related_name="replies")
    question = models.ForeignKey(Question, models.CASCADE, related_name="+")
    condition = models.CharField(max_length=30, default="standard")
    shift = models.PositiveSmallIntegerField(default=0, help_text="Which cyclic order of the options was shown.")

    status = models.CharField(max_length=10, choices=Status)
    text = models.TextField(blank=True)
    letter = models.CharField(max_length=1, blank=True)
    correct = models.BooleanField()
    input_tokens = models.PositiveIntegerField(null=True)
    output_tokens = models.PositiveIntegerField(null=True)
    latency_ms = models.PositiveIntegerField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint("run", "question", "condition", "shift", name="one_reply_per_call"),
            models.CheckConstraint(
                condition=models.Q(correct=False) | models.Q(status="answered"), name="only_an_answer_is_correct"
            ),
        ]

    def __str__(self) -> str:
        return self.text
