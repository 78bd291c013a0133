"""Finding leaves in a project's claims, and what people decide about them."""

from collections.abc import Iterator, Sequence
from itertools import islice

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from msgspec.structs import replace

from accounts.access import Access
from accounts.errors import ConflictError, RefusedError
from accounts.models import Project
from annotation.models import DataPoint
from benchmark.curation.codebook.drafts import change_draft, draft_of, locked_draft
from benchmark.curation.codebook.usage import assigned_points
from benchmark.curation.models import Construction, Proposal
from jobs.attempts import Attempt
from jobs.control import Task, enqueue
from papers.claims import proposed_claims
from papers.models import Figure
from papers.text import count_of
from taxonomy.changes import SaveLeaf
from taxonomy.codebook import NO_LEAF_FITS, Codebook
from taxonomy.construction.atoms import Claim, atoms_of
from taxonomy.construction.clusters import Cluster, axis_of, clusters_of
from taxonomy.faults import LONGEST_NAME, MOST_CUES

CONSTRUCT = Task("curation.construct")
MOST_PROPOSALS = 200
MOST_ATOMS = 30
MOST_EVIDENCE = 40
# What a proposal keeps when a later construction finds it again.
DECISION = ("pk", "decided_by_id", "is_rejected", "accepted_as", "accepted_cues")
WORDING = ("name", "definition", "question", "axis", "drafted_by")
Source = Construction.Source


@transaction.atomic
def request_construction(access: Access, source: Source, fewest_papers: int = 2) -> Construction:
    require_idle(access, source)
    title = f"Find leaves in {source.label.lower()}"
    job = enqueue(access, CONSTRUCT, title, source=source, fewest_papers=fewest_papers)
    return access.project.constructions.update_or_create(source=source, defaults={"job": job})[0]


def require_idle(access: Access, source: str) -> None:
    """Call it in a transaction, to whose end no other job can start on this source's proposals."""
    locked_draft(access)
    earlier = access.project.constructions.filter(source=source).first()
    if earlier and earlier.job.is_unfinished:
        raise RefusedError(f"“{earlier.job}” is still under way.")


def construct(attempt: Attempt, source: str, fewest_papers: int) -> None:
    project, codebook = attempt.access.project, draft_of(attempt.access).codebook
    attempt.progress(0, 3, "Reading claims")
    claims = list(dict.fromkeys(_claims(project, Source(source))))
    attempt.progress(1, 3, f"Finding phrases in {count_of(len(claims), 'claim')}")
    atoms = atoms_of(claims, fewest_papers)
    attempt.progress(2, 3, f"Clustering {count_of(len(atoms), 'phrase')}")
    found = clusters_of(atoms, codebook)
    recurring = (each for each in found if len({claims[index].paper for index in each.claims}) >= fewest_papers)
    clusters, titles = list(islice(recurring, MOST_PROPOSALS)), dict(project.papers.values_list("pk", "title"))
    proposals = [_proposal(cluster, claims, codebook, titles) for cluster in clusters]
    with attempt.writing():
        construction = project.constructions.get(source=source)
        earlier = {proposal.head: proposal for proposal in construction.proposals.defer("evidence")}
        for proposal in proposals:
            proposal.construction = construction
            if before := earlier.get(proposal.head):
                for field in (*DECISION, *(WORDING if before.drafted_by else ())):
                    setattr(proposal, field, getattr(before, field))
        construction.proposals.all().delete()
        Proposal.objects.bulk_create(proposals)
        construction.claims, construction.atoms, construction.fewest_papers = len(claims), len(atoms), fewest_papers
        construction.clustered_claims = len({index for cluster in clusters for index in cluster.claims})
        construction.made_at = timezone.now()
        construction.save()
        attempt.finish(f"{count_of(len(proposals), 'cluster')} in {count_of(len(claims), 'claim')}")


def misfits_of(project: Project) -> QuerySet[DataPoint]:
    return assigned_points(project).filter(leaf="", reason=NO_LEAF_FITS.key)


def _claims(project: Project, source: Source) -> Iterator[Claim]:
    """A figure's extracted claims count only until someone has chosen among them."""
    with_leaves = assigned_points(project).filter(reason__in=["", NO_LEAF_FITS.key])
    points = misfits_of(project) if source == Source.MISFITS else with_leaves
    yield from map(Claim._make, points.order_by("pk").values_list("claim", "paper").iterator())
    if source == Source.CORPUS:
        figures = project.figures.filter(triage=Figure.Triage.COMPARISON)
        for figure, texts in proposed_claims(figures.exclude(pk__in=assigned_points(project).values("sheet__figure"))):
            yield from (Claim(text, figure.paper_id) for text in texts)


def _proposal(cluster: Cluster, claims: Sequence[Claim], codebook: Codebook, titles: dict[int, str]) -> Proposal:
    by_paper: dict[int, list[Claim]] = {}
    plain = {index for atom in cluster.atoms for index in atom.judged_in}
    for index in sorted(cluster.claims, key=lambda index: (index not in plain, index)):
        by_paper.setdefault(claims[index].paper, []).append(claims[index])
    # One claim from each paper, before a second from any.
    in_turn = (own[turn] for turn in range(MOST_EVIDENCE) for own in by_paper.values() if turn < len(own))
    return Proposal(
        head=cluster.atoms[0].head,
        name=cluster.atoms[0].text.title()[:LONGEST_NAME],
        axis=axis_of(cluster, claims, codebook),
        nearest_leaf=cluster.leaf or "",
        atoms=[(atom.text, len(atom.claims)) for atom in cluster.atoms[:MOST_ATOMS]],
        evidence=[
            {"text": claim.text, "paper": claim.paper, "title": titles.get(claim.paper, "")}
            for claim in islice(in_turn, MOST_EVIDENCE)
        ],
        claims=len(cluster.claims),
        papers=len(by_paper),
    )


@transaction.atomic
def accept(access: Access, proposal: Proposal, edited: SaveLeaf | None = None) -> None:
    """Adds it to the draft as a new leaf: as it was proposed, or as `edited`."""
    _open_in_draft(access, proposal)
    wording = {field: getattr(proposal, field) for field in WORDING}
    change = replace(edited or SaveLeaf(cues=tuple(proposal.phrases), **wording), drafted_by=proposal.drafted_by)
    _decide(access, proposal, accepted_as=change_draft(access, change).codebook.leaves[-1].key)


@transaction.atomic
def accept_as_cues(access: Access, proposal: Proposal, key: str) -> None:
    """Its phrases become cues of a leaf that the draft has."""
    if (leaf := _open_in_draft(access, proposal).leaf_by_key.get(key)) is None:
        raise RefusedError("Choose a leaf of the draft.")
    cues = tuple(dict.fromkeys((*leaf.cues, *proposal.phrases)))[:MOST_CUES]
    change_draft(access, SaveLeaf(key=key, cues=cues))
    _decide(access, proposal, accepted_as=key, cues=cues[len(leaf.cues) :])


@transaction.atomic
def reject(access: Access, proposal: Proposal, *, undo: bool = False) -> None:
    """It stays rejected in later constructions."""
    _open_in_draft(access, proposal)
    _decide(access, proposal, is_rejected=not undo)


def _open_in_draft(access: Access, proposal: Proposal) -> Codebook:
    codebook = locked_draft(access).codebook
    now = Proposal.objects.filter(pk=proposal.pk, construction__project=access.project).first()
    if now is None or now.state_in(codebook) == "accepted":
        raise ConflictError(f"{proposal} has been accepted or replaced while you were looking at it.")
    return codebook


def _decide(
    access: Access, proposal: Proposal, *, is_rejected: bool = False, accepted_as: str = "", cues: Sequence[str] = ()
) -> None:
    Proposal.objects.filter(pk=proposal.pk).update(
        decided_by=access.user, is_rejected=is_rejected, accepted_as=accepted_as, accepted_cues=list(cues)
    )
