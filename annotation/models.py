import msgspec
from django.db import models
from django.db.models import Q
from django.utils import timezone

from accounts.models import Project, User
from annotation.content import Content, carried_over
from annotation.gates.gate import Finding
from papers.models import FILE_NAME_LENGTH, Figure, Paper
from taxonomy.models import CodebookVersion
from taxonomy.versions import current_version


class Sheet(models.Model):
    """One annotator's panels and data points on one figure."""

    class State(models.TextChoices):
        DRAFT = "draft"
        SUBMITTED = "submitted"
        RETURNED = "returned"
        SKIPPED = "skipped"

    class Kind(models.TextChoices):
        FIRST = "first"
        SECOND = "second", "Second opinion"
        ADJUDICATED = "adjudicated"

    class Standing(models.TextChoices):
        """Only a final sheet's data points are reviewed and released."""

        FINAL = "final"
        WAITING = "waiting", "Waiting for a second annotator"
        DISPUTED = "disputed", "Waiting for adjudication"
        SUPERSEDED = "superseded"

    project = models.ForeignKey(Project, models.CASCADE, related_name="sheets")
    figure = models.ForeignKey(Figure, models.RESTRICT, related_name="sheets")
    author = models.ForeignKey(
        User, models.PROTECT, null=True, related_name="sheets", help_text="None if generated or adjudicated."
    )
    kind = models.CharField(max_length=12, choices=Kind, default=Kind.FIRST)
    standing = models.CharField(max_length=10, choices=Standing, default=Standing.FINAL)
    state = models.CharField(max_length=10, choices=State, default=State.DRAFT)
    skip_reason = models.TextField(blank=True)

    holds_figure = models.BooleanField(default=True, help_text="While true, the queue gives the figure to nobody else.")
    lease_ends_at = models.DateTimeField(null=True, help_text="When a draft that was never submitted lets go.")

    revision = models.PositiveIntegerField(default=0)
    canvas_width = models.FloatField(help_text="A trigger refuses content with a panel that is not within this size.")
    canvas_height = models.FloatField()
    content = models.JSONField()
    measurements = models.JSONField(default=dict, help_text="Of its crops, by the gates. See `annotation.pixels`.")
    created_at = models.DateTimeField(auto_now_add=True)
    active_at = models.DateTimeField(default=timezone.now)
    seconds_worked = models.FloatField(default=0)
    submitted_at = models.DateTimeField(null=True)
    submitted_revision = models.PositiveIntegerField(null=True)
    panels_proposed = models.PositiveSmallIntegerField(default=0)
    panels_kept = models.PositiveSmallIntegerField(default=0, help_text="Of those proposed, as last submitted.")
    example_sizes = models.TextField(blank=True, help_text="The panels in each example when submitted, between spaces.")

    class Meta:
        constraints = [
            models.UniqueConstraint("figure", "author", name="one_sheet_per_author"),
            models.UniqueConstraint("figure", "kind", condition=Q(holds_figure=True), name="one_holder_per_figure"),
        ]
        indexes = [
            # It holds all that the overview sums up, because a sheet's own row is long.
            models.Index(
                fields=[
                    "project",
                    "author",
                    "state",
                    "submitted_at",
                    "seconds_worked",
                    "panels_proposed",
                    "panels_kept",
                ]
            ),
            models.Index(fields=["project", "standing", "example_sizes", "author", "submitted_at"]),
            models.Index(fields=["project", "state"]),
            models.Index(fields=["lease_ends_at"], condition=Q(lease_ends_at__isnull=False), name="sheet_leases"),
        ]

    def __str__(self) -> str:
        return f"Sheet {self.pk}"

    @property
    def parsed(self) -> Content:
        return msgspec.convert(self.content, Content)

    @property
    def is_generated(self) -> bool:
        return self.author_id is None and self.kind != self.Kind.ADJUDICATED

    @property
    def made_by(self) -> str:
        return str(self.author or ("Generated" if self.is_generated else "Adjudicated"))

    def content_at(self, revision: int | None) -> Content:
        """With the leaves that have been merged since under their present keys."""
        stored = self.content if revision == self.revision else self.revisions.get(number=revision or 0).content
        return carried_over(msgspec.convert(stored, Content), current_version(self.project).codebook)


class Revision(models.Model):
    sheet = models.ForeignKey(Sheet, models.CASCADE, related_name="revisions")
    number = models.PositiveIntegerField()
    content = models.JSONField()
    save_id = models.CharField(max_length=64, help_text="Chosen by the client, so that a save sent twice counts once.")
    saved_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint("sheet", "number", name="one_revision_per_number"),
            models.UniqueConstraint("sheet", "save_id", name="one_revision_per_save"),
        ]

    def __str__(self) -> str:
        return f"Revision {self.number}"


ALSO_FILTERED_ON = ("sheet", "author", "reviewer", "assignee", "reviewed_at")
"""At the end of an index, so that a count need not read the rows."""


class DataPoint(models.Model):
    """The state of one of a sheet's points, with the fields that lists filter on. Each save keeps it in step."""

    class State(models.TextChoices):
        DRAFT = "draft"
        SUBMITTED = "submitted"
        VALIDATED = "validated"
        RETURNED = "returned"
        REJECTED = "rejected"

    project = models.ForeignKey(Project, models.CASCADE, related_name="data_points")
    sheet = models.ForeignKey(Sheet, models.CASCADE, related_name="data_points")
    key = models.CharField(max_length=64)
    state = models.CharField(max_length=10, choices=State, default=State.DRAFT)
    fingerprint = models.CharField(max_length=32, help_text="Of its evidence. A review holds for one fingerprint.")

    # Copied from its sheet, so that lists and counts can be read from an index with no join.
    paper = models.ForeignKey(Paper, models.CASCADE, related_name="+")
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    standing = models.CharField(
        max_length=10, choices=Sheet.Standing, blank=True, help_text="Empty until its sheet is first submitted."
    )

    codebook_version = models.ForeignKey(CodebookVersion, models.RESTRICT, related_name="+")
    leaf = models.CharField(max_length=64, blank=True)
    reason = models.CharField(max_length=64, blank=True)
    claim = models.TextField(blank=True)
    methods = models.TextField(blank=True, help_text="The candidates' names, one a line, the winner first.")
    twin_key = models.CharField(max_length=32)
    sketch = models.TextField(blank=True, help_text="Of the winner's crop when it was submitted, in hexadecimal.")
    kept_winner = models.BooleanField(null=True, help_text="Whether the suggestion was taken; None if there was none.")
    kept_leaf = models.BooleanField(null=True)

    assignee = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    reviewer = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    review_note = models.TextField(blank=True)
    review_panel = models.CharField(max_length=64, blank=True, help_text="The panel that the note is pinned to.")
    reviewed_at = models.DateTimeField(null=True)
    reviewed_revision = models.PositiveIntegerField(null=True)
    reviewed_image = models.CharField(max_length=FILE_NAME_LENGTH, blank=True)
    waivers = models.JSONField(default=dict, help_text="The reason for waiving each warning, by gate.")
    self_reviewed = models.BooleanField(default=False)
    passed_first_time = models.BooleanField(null=True, help_text="Whether its first verdict approved it unmended.")
    blind_answer_right = models.BooleanField(
        null=True, help_text="Whether the first reviewer to try picked the winner."
    )

    class Meta:
        constraints = [
            models.UniqueConstraint("sheet", "key", name="one_data_point_per_key"),
            models.CheckConstraint(condition=Q(leaf="") | Q(reason=""), name="never_both_leaf_and_reason"),
            models.CheckConstraint(
                condition=~Q(state__in=["submitted", "validated"], leaf="", reason=""),
                name="leaf_or_reason_once_submitted",
            ),
        ]
        indexes = [
            models.Index(fields=["project", "state", "id"]),
            models.Index(fields=["project", "standing", "state", "leaf", "reason", "paper", *ALSO_FILTERED_ON]),
            models.Index(fields=["project", "leaf", "standing", "state", "author"]),
            models.Index(fields=["project", "twin_key", "state"]),
            models.Index(fields=["project", "author", "standing", "passed_first_time", "kept_winner", "kept_leaf"]),
            models.Index(fields=["project", "reviewer", "paper"]),
            models.Index(fields=["project", "assignee", "standing", "state"]),
        ]

    def __str__(self) -> str:
        return f"Data point {self.pk}"

    @property
    def candidates(self) -> list[str]:
        return self.methods.splitlines()

    def unwaived(self, findings: list[Finding]) -> list[Finding]:
        waived = self.waivers if self.state == self.State.VALIDATED else {}
        return [finding for finding in findings if finding.blocks or finding.gate not in waived]


class GateFailure(models.Model):
    """What the last check of a whole project found. It is deleted when its data point changes."""

    data_point = models.ForeignKey(DataPoint, models.CASCADE, related_name="gate_failures")
    gate = models.CharField(max_length=60)
    blocks = models.BooleanField()
    message = models.TextField()

    def __str__(self) -> str:
        return self.message


class AgreementPlan(models.Model):
    project = models.OneToOneField(Project, models.CASCADE, related_name="+")
    share = models.PositiveSmallIntegerField(default=0, help_text="The percentage of figures that two people annotate.")

    def __str__(self) -> str:
        return f"{self.share}%"


class Case(models.Model):
    """A figure on which one person's word is not enough: it was drawn for a second opinion, or marked unsure."""

    class State(models.TextChoices):
        WAITING = "waiting"
        DISPUTED = "disputed"
        AGREED = "agreed"
        ADJUDICATED = "adjudicated"

    project = models.ForeignKey(Project, models.CASCADE, related_name="cases")
    figure = models.OneToOneField(Figure, models.CASCADE, related_name="case")
    state = models.CharField(max_length=12, choices=State)
    comparison = models.JSONField(null=True, help_text="Of the two sheets when both were first in, so independent.")
    adjudicator = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")

    class Meta:
        indexes = [models.Index(fields=["project", "state"])]

    def __str__(self) -> str:
        return f"Case {self.pk}"
