from django.contrib.auth.models import AbstractUser
from django.db import models
from django.db.models.functions import Lower
from django.urls import reverse


class User(AbstractUser):
    """`is_superuser` marks a site admin, who is an admin of every project and defines model connections."""

    class Meta:
        constraints = [
            models.UniqueConstraint(
                Lower("username"), name="username_unique_in_any_case", violation_error_message="That name is taken."
            )
        ]


class ApiToken(models.Model):
    """Lets a script act as its owner. It is deleted when revoked."""

    user = models.ForeignKey(User, models.CASCADE, related_name="api_tokens")
    name = models.CharField(max_length=60)
    token_hash = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)
    used_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.name


class Role(models.IntegerChoices):
    """Each role may do all that the ones before it may."""

    ANNOTATOR = 1
    REVIEWER = 2
    ADMIN = 3


class Project(models.Model):
    class Mode(models.TextChoices):
        TEAM = "team", "Team: nobody reviews their own work"
        SOLO = "solo", "Solo: you may review your own work, and releases say so"

    name = models.CharField(max_length=80)
    slug = models.SlugField(unique=True, max_length=60)
    mode = models.CharField(max_length=4, choices=Mode, default=Mode.TEAM)
    is_demo = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["is_demo", "name"]
        constraints = [models.UniqueConstraint("is_demo", condition=models.Q(is_demo=True), name="one_demo_project")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("project", args=[self.slug])


class Membership(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.PositiveSmallIntegerField(choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint("project", "user", name="one_membership")]

    def __str__(self) -> str:
        return f"{self.user} in {self.project}"


class Invitation(models.Model):
    """A link that admits one person. It is deleted when used or withdrawn."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="invitations")
    role = models.PositiveSmallIntegerField(choices=Role)
    token_hash = models.CharField(max_length=64, unique=True)
    created_by = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"{self.get_role_display()} invitation to {self.project}"


class AuditEvent(models.Model):
    """Append-only: triggers in the database refuse to change or delete a row."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="audit_events")
    actor = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    action = models.CharField(max_length=40)
    details = models.JSONField(default=dict)
    at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.action.replace(".", " ").replace("_", " ").capitalize()
