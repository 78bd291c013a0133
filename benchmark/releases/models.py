from django.db import models

from accounts.models import Project, User
from annotation.blind.question import LETTERS, MAX_CHOICES
from annotation.models import DataPoint
from papers.models import FILE_NAME_LENGTH, Side
from taxonomy.models import CodebookVersion


class Release(models.Model):
    """Created whole, with its questions, when its build ends. It never changes."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="releases")
    number = models.PositiveIntegerField()
    codebook_version = models.ForeignKey(CodebookVersion, models.RESTRICT, related_name="+")
    summary = models.JSONField(help_text="The manifest without its list of files.")
    archive = models.CharField(max_length=FILE_NAME_LENGTH)
    archive_bytes = models.PositiveBigIntegerField()
    built_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    built_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-number"]
        constraints = [models.UniqueConstraint("project", "number", name="one_release_per_number")]

    def __str__(self) -> str:
        return f"Release {self.number}"


class Question(models.Model):
    """It has its own crops and text, so it can be composed again in any order, whatever becomes of its data point."""

    release = models.ForeignKey(Release, models.CASCADE, related_name="questions")
    key = models.CharField(max_length=200)
    data_point = models.ForeignKey(DataPoint, models.SET_NULL, null=True, related_name="+")
    paper_key = models.CharField(max_length=40)
    paper_title = models.TextField()
    side = models.CharField(max_length=10, choices=Side)
    axis = models.CharField(max_length=100)
    leaf = models.CharField(max_length=100)
    claim = models.TextField()

    text = models.TextField()
    methods = models.JSONField()
    crops = models.JSONField(help_text="Stored files, in the order of `methods`.")
    context = models.JSONField(help_text="A role and a stored file for each input or reference.")
    winner = models.PositiveSmallIntegerField(help_text="An index into `methods`.")
    composite = models.CharField(max_length=FILE_NAME_LENGTH)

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
