"""What a draft would change, and making it the next version."""

import msgspec
from django.db import transaction

from accounts.access import Access
from accounts.errors import RefusedError
from accounts.models import Role
from annotation.relabelling import carry_over_merged, send_unplaced_to_review
from benchmark.curation.codebook.drafts import Draft, locked_draft
from benchmark.curation.codebook.usage import assigned_points, count_by_label
from taxonomy.changes import succeeding
from taxonomy.difference import Difference, Effect, differences
from taxonomy.faults import LONGEST_TEXT
from taxonomy.models import CodebookVersion


class Impact(msgspec.Struct):
    differences: list[Difference]
    records: dict[str, int]
    """For each leaf or reason code that changes, its submitted and validated records."""
    carried: int
    to_review: int


def impact_of(access: Access, draft: Draft) -> Impact:
    found = differences(draft.base.codebook, draft.codebook)
    effects = {each.key: each.effect for each in found if each.effect != Effect.NONE}
    records = {key: count for key, count in count_by_label(assigned_points(access.project)).items() if key in effects}
    carried = sum(count for key, count in records.items() if effects[key] == Effect.CARRIED)
    return Impact(found, records, carried, sum(records.values()) - carried)


@transaction.atomic
def publish_draft(access: Access, note: str = "", seen: int | None = None) -> CodebookVersion:
    """`seen` is the draft's step that the caller was shown. Releases have their own copies, and do not change."""
    access.require(Role.ADMIN)
    project, draft = access.project, locked_draft(access, seen)
    codebook = succeeding(draft.codebook, draft.base.codebook)
    if not differences(draft.base.codebook, codebook):
        raise RefusedError(f"The draft is the same as version {draft.base.number}, so there is nothing to publish.")
    version = CodebookVersion.objects.create(
        project=project,
        number=draft.base.number + 1,
        content=msgspec.json.encode(codebook).decode(),
        note=note.replace("\0", "").strip()[:LONGEST_TEXT],
        published_by=access.user,
    )
    project.draft_steps.all().delete()
    # Figures before sheets, the order in which a submission locks them.
    for old, new in codebook.merged_into.items():
        project.figures.filter(boosted_for=old).update(boosted_for=new)
    project.figures.filter(boosted_for__in=list(codebook.former_by_key)).update(boost=0, boosted_for="")
    merged, withdrawn = carry_over_merged(project, version), send_unplaced_to_review(project, codebook)
    access.log("codebook.published", version=version.number, merged=merged, approvals_withdrawn=withdrawn)
    return version
