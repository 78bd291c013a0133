from django.db import models

from accounts.models import Project, User
from jobs.models import Job
from taxonomy.codebook import LONGEST_KEY, Codebook


class Construction(models.Model):
    """The latest attempt to find leaves in one body of a project's claims."""

    class Source(models.TextChoices):
        CORPUS = "corpus", "All claims, extracted or annotated"
        ANNOTATED = "annotated", "Annotated claims"
        MISFITS = "misfits", "Claims that no leaf fits"

    project = models.ForeignKey(Project, models.CASCADE, related_name="constructions")
    source = models.CharField(max_length=10, choices=Source)
    job = models.ForeignKey(Job, models.RESTRICT, related_name="+", help_text="The latest: finding, or drafting.")
    fewest_papers = models.PositiveSmallIntegerField(default=2, help_text="That a word must be judged in, to recur.")
    claims = models.PositiveIntegerField(default=0)
    clustered_claims = models.PositiveIntegerField(default=0)
    atoms = models.PositiveIntegerField(default=0)
    made_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint("project", "source", name="one_construction_per_source")]

    def __str__(self) -> str:
        return self.get_source_display()


class Proposal(models.Model):
    """A cluster of atoms that could be a leaf. Nothing comes of it until a person accepts it."""

    construction = models.ForeignKey(Construction, models.CASCADE, related_name="proposals")
    head = models.TextField(help_text="The root of its commonest word, by which a later construction knows it again.")
    name = models.TextField()
    definition = models.TextField(blank=True)
    question = models.TextField(blank=True)
    axis = models.CharField(max_length=LONGEST_KEY)
    drafted_by = models.TextField(blank=True, help_text="The model that drafted its wording, if one did.")
    nearest_leaf = models.CharField(max_length=LONGEST_KEY, blank=True, help_text="It has some of these words as cues.")
    atoms = models.JSONField(help_text="Pairs of a phrase and its number of claims, the commonest first.")
    evidence = models.JSONField(help_text="Some of its claims, each as `text`, `paper` and `title`.")
    claims = models.PositiveIntegerField()
    papers = models.PositiveIntegerField()

    decided_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    is_rejected = models.BooleanField(default=False)
    accepted_as = models.CharField(max_length=LONGEST_KEY, blank=True, help_text="The leaf that it became or joined.")
    accepted_cues = models.JSONField(default=list)

    class Meta:
        ordering = ["-papers", "-claims", "pk"]

    def __str__(self) -> str:
        return self.name

    @property
    def phrases(self) -> list[str]:
        return [phrase for phrase, _ in self.atoms]

    def state_in(self, draft: Codebook) -> str:
        """Undoing its acceptance, or discarding the draft, opens it again."""
        leaf = draft.leaf_by_key.get(draft.merged_into.get(self.accepted_as, self.accepted_as))
        if leaf and set(self.accepted_cues) <= set(leaf.cues):
            return "accepted"
        return "rejected" if self.is_rejected else "open"
