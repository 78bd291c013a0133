from functools import lru_cache

import msgspec
from django.db import models

from accounts.models import Project, User
from taxonomy.codebook import Codebook


class CodebookVersion(models.Model):
    """A published version. It never changes."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="codebook_versions")
    number = models.PositiveIntegerField()
    content = models.TextField(help_text="A `Codebook` as JSON. Text, because jsonb would reorder its keys.")
    note = models.TextField(blank=True)
    published_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    published_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint("project", "number", name="one_codebook_per_number")]

    def __str__(self) -> str:
        return f"Version {self.number}"

    @property
    def codebook(self) -> Codebook:
        return parse_codebook(self.content)


class DraftStep(models.Model):
    """The project's draft after one change. The last step is the draft; the others are there for undoing."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="draft_steps")
    content = models.TextField()
    summary = models.TextField()
    made_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.summary


@lru_cache(maxsize=32)
def parse_codebook(content: str) -> Codebook:
    return msgspec.json.decode(content, type=Codebook)
