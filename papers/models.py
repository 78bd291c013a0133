import msgspec
from django.db import models
from django.urls import reverse

from accounts.models import Project, User
from jobs.models import Job
from papers.files import sha256_of
from papers.proposals import Box, Inscription, Proposals
from papers.task_types import TASK_TYPES

FILE_NAME_LENGTH = 80


class Side(models.TextChoices):
    TRAIN = "train"
    VALIDATION = "validation"
    TEST = "test"


class Paper(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="papers")
    key = models.CharField(max_length=40, help_text="From the hash of its first file, so the same in any installation.")
    title = models.TextField()
    venue = models.CharField(max_length=100, blank=True)
    year = models.PositiveSmallIntegerField(null=True, blank=True)
    task_type = models.CharField(max_length=100, blank=True, help_text="A key of `TASK_TYPES`, or a lab's own words.")
    licence = models.CharField(max_length=200, blank=True)
    side = models.CharField(max_length=10, choices=Side, blank=True, help_text="Fixed at its first release.")
    opted_out = models.BooleanField(default=False, help_text="Its authors have asked not to be in releases.")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint("project", "key", name="one_paper_per_key")]
        indexes = [models.Index(fields=["project"], condition=models.Q(opted_out=True), name="papers_opted_out")]

    def __str__(self) -> str:
        return self.title

    @property
    def task_name(self) -> str:
        return TASK_TYPES.get(self.task_type, self.task_type)

    @staticmethod
    def key_for(file: str) -> str:
        return f"paper_{sha256_of(file)[:16]}"


class Document(models.Model):
    """A PDF of a paper: the paper itself, a supplement or another version."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="documents")
    paper = models.ForeignKey(Paper, models.CASCADE, related_name="documents")
    name = models.TextField()
    file = models.CharField(max_length=FILE_NAME_LENGTH)
    letters = models.TextField(help_text="Its text as `papers.text.letters` reduces it, for checking quotations.")

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint("project", "file", name="one_document_per_file")]

    def __str__(self) -> str:
        return self.name


class Page(models.Model):
    document = models.ForeignKey(Document, models.CASCADE, related_name="pages")
    number = models.PositiveSmallIntegerField()
    width = models.FloatField()
    height = models.FloatField()
    image = models.CharField(max_length=FILE_NAME_LENGTH)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint("document", "number", name="one_page_per_number")]

    def __str__(self) -> str:
        return f"Page {self.number}"

    def image_url(self, slug: str) -> str:
        return reverse("page_image", args=[slug, self.document_id, self.number, sha256_of(self.image)])


class Passage(models.Model):
    """A paragraph or caption, in reading order."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="passages")
    page = models.PositiveSmallIntegerField()
    box = models.JSONField()
    text = models.TextField()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.text


class Figure(models.Model):
    """A region of a document's page, or an image. Boxes on it are in page points, or in pixels for an image."""

    class Triage(models.TextChoices):
        COMPARISON = "comparison"
        OTHER = "other", "Not a comparison"

    BULKY = ("proposals", "inscriptions", "looks")
    """The fields that a list leaves out."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="figures")
    paper = models.ForeignKey(Paper, models.CASCADE, related_name="figures")
    document = models.ForeignKey(Document, models.CASCADE, null=True, related_name="figures")
    number = models.CharField(max_length=200)
    page = models.PositiveSmallIntegerField(null=True)
    box = models.JSONField()
    caption = models.TextField(blank=True)

    image = models.CharField(max_length=FILE_NAME_LENGTH, help_text="As printed; covers exactly `box`.")
    clean_image = models.CharField(max_length=FILE_NAME_LENGTH, blank=True, help_text="Only where it differs.")
    thumbnail = models.CharField(max_length=FILE_NAME_LENGTH)
    width = models.PositiveIntegerField()
    height = models.PositiveIntegerField()

    proposals = models.JSONField(default=dict)
    inscriptions = models.JSONField(default=dict, help_text="By image file; read when work on the figure starts.")
    score = models.FloatField(help_text="How likely it is a comparison. Orders the annotators' queue.")
    boost = models.PositiveSmallIntegerField(default=0, help_text="Goes before `score` in the queue.")
    boosted_for = models.CharField(max_length=64, blank=True, help_text="The thin leaf that it is likely to fill.")
    triage = models.CharField(max_length=10, choices=Triage)
    triaged_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    annotated_at = models.DateTimeField(
        null=True, help_text="Set while it has a submitted sheet, for the queue to pass."
    )
    pinned = models.BooleanField(default=False, help_text="A person's work rests on it, so extraction leaves it alone.")
    looks = models.JSONField(default=dict, help_text="What the gates measure in each proposed panel's crop.")

    class Meta:
        indexes = [
            models.Index(
                fields=["project", "triage", "annotated_at", "-boost", "-score", "id", "paper", "triaged_by"],
                name="figure_queue",
            ),
        ]

    def __str__(self) -> str:
        return f"Figure {self.number}" if self.document_id else self.number

    @property
    def bounds(self) -> Box:
        left, top, right, bottom = self.box
        return left, top, right, bottom

    @property
    def extent(self) -> tuple[float, float]:
        left, top, right, bottom = self.bounds
        return right - left, bottom - top

    @property
    def proposed(self) -> Proposals:
        return msgspec.convert(self.proposals, Proposals)

    @property
    def has_been_read(self) -> bool:
        return self.image in self.inscriptions

    def canvas_size(self) -> tuple[float, float]:
        """Of what its boxes are measured on: its page, or its image."""
        if self.document_id is None or self.page is None:
            return self.width, self.height
        return Page.objects.values_list("width", "height").get(document=self.document_id, number=self.page)

    def inscriptions_in(self, image: str) -> list[Inscription]:
        return msgspec.convert(self.inscriptions.get(image, []), list[Inscription])

    def thumbnail_sha256(self) -> str:
        return sha256_of(self.thumbnail)

    def file_url(self, slug: str, file: str) -> str:
        """`file` is this figure's `image`, `clean_image` or `thumbnail`."""
        return reverse("figure_file", args=[slug, self.pk, sha256_of(file)])


class Upload(models.Model):
    """A file on its way in. The row stays until its outcome has been seen."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="uploads")
    job = models.OneToOneField(Job, models.CASCADE, related_name="+")
    name = models.TextField()
    file = models.CharField(max_length=FILE_NAME_LENGTH)
    note = models.TextField(blank=True, help_text="What was left out of a file that was otherwise read.")

    def __str__(self) -> str:
        return self.name
