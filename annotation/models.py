import msgspec
from django.db import models
from django.db.models import Q

from accounts.models import Project, User
from annotation.content import Content
from papers.models import Figure
from taxonomy.models import CodebookVersion


class Sheet(models.Model):
    """One annotator's panels and data points on one figure."""

    class State(models.TextChoices):
        DRAFT = "draft"
        SUBMITTED = "submitted"
        RETURNED = "returned"
        SKIPPED = "skipped"

    project = models.ForeignKey(Project, models.CASCADE, related_name="sheets")
    figure = models.ForeignKey(Figure, models.RESTRICT, related_name="sheets")
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="sheets", help_text="None if generated.")
    state = models.CharField(max_length=10, choices=State, default=State.DRAFT)
    skip_reason = models.TextField(blank=True)

    holds_figure = models.BooleanField(default=True, help_text="While true, the queue gives the figure to nobody else.")
    lease_ends_at = models.DateTimeField(null=True, help_text="When a draft that was never submitted lets go.")

    revision = models.PositiveIntegerField(default=0)
    content = models.JSONField()
    created_at = models.DateTimeField(auto_now_add=True)
    submitted_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint("figure", "author", name="one_sheet_per_author"),
            models.UniqueConstraint("figure", condition=Q(holds_figure=True), name="one_holder_per_figure"),
        ]
        indexes = [
            models.Index(fields=["project", "author", "state"]),
            models.Index(fields=["lease_ends_at"], condition=Q(lease_ends_at__isnull=False), name="sheet_leases"),
        ]

    def __str__(self) -> str:
        return f"Sheet {self.pk}"

    @property
    def parsed(self) -> Content:
        return msgspec.convert(self.content, Content)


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

    codebook_version = models.ForeignKey(CodebookVersion, models.RESTRICT, related_name="+")
    leaf = models.CharField(max_length=64, blank=True)
    reason = models.CharField(max_length=64, blank=True)
    claim = models.TextField(blank=True)

    reviewer = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    review_note = models.TextField(blank=True)
    reviewed_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint("sheet", "key", name="one_data_point_per_key"),
            models.CheckConstraint(condition=Q(leaf="") | Q(reason=""), name="never_both_leaf_and_reason"),
            models.CheckConstraint(
                condition=~Q(state__in=["submitted", "validated"], leaf="", reason=""),
                name="leaf_or_reason_once_submitted",
            ),
        ]
        indexes = [models.Index(fields=["project", "state", "id"]), models.Index(fields=["project", "leaf"])]

    def __str__(self) -> str:
        return f"Data point {self.pk}"
