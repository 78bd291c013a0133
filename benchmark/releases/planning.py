"""Everything about a release but its pixels: which questions it has, on which sides, and what is left out."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from accounts.models import Project
from annotation.blind.layouts import Layout
from annotation.checks import check_points
from annotation.pixels import image_for_crops
from annotation.review import validated_points
from benchmark.releases.frozen import Frozen, Place, Settings, Summary, counts_of
from benchmark.releases.questions import Record, order_candidates, questions_of, without_repeats
from benchmark.releases.split import cap_training, choose_benchmark, split_papers
from jobs.attempts import Attempt
from papers.files import sha256_of
from papers.models import Figure
from taxonomy.models import CodebookVersion
from taxonomy.versions import current_version

OUT_OF_SCOPE = "Out of scope"
OPTED_OUT = "Its paper's authors opted out"
SINGLE_PANEL = "Has no rival (single_panel)"


@dataclass
class Plan:
    questions: list[Frozen]
    sides: dict[str, str]
    summary: Summary
    codebook_version: CodebookVersion


def settled_sides(project: Project) -> dict[str, str]:
    return dict(project.papers.exclude(side="").values_list("key", "side"))


def plan_release(attempt: Attempt, settings: Settings, settled: dict[str, str]) -> Plan:
    """The gates run again, because a figure or the codebook may have changed since a record was approved."""
    project = attempt.access.project
    version = current_version(project)
    codebook = version.codebook

    def progress(done: int, total: int) -> None:
        attempt.progress(done, total, "Running the gates")

    drafts: list[Frozen] = []
    dropped, generated, self_reviewed = Counter[str](), set(), set()
    for row, evidence, findings in check_points(validated_points(project), codebook, progress, thorough=False):
        figure = row.sheet.figure
        if figure.paper.opted_out:
            dropped[OPTED_OUT] += 1
        elif row.reason:
            dropped[OUT_OF_SCOPE] += 1
        elif not evidence.rivals:
            dropped[SINGLE_PANEL] += 1
        elif failures := row.unwaived(findings):
            dropped[f"Stopped by the gate {failures[0].gate}"] += 1
        else:
            image = image_for_crops(figure, evidence.crops)
            drafts += questions_of(Record(row.pk, figure.paper.key, _place(figure, image), image, evidence), codebook)
            generated |= {row.pk} if row.sheet.is_generated else set()
            self_reviewed |= {row.pk} if row.self_reviewed else set()
    questions, dropped_questions = without_repeats(drafts)

    leaves_by_paper: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for question in questions:
        leaves_by_paper[question.paper_key][question.leaf] += 1
    sides = split_papers(leaves_by_paper, settled, settings.shares, settings.seed)
    for question in questions:
        question.side = sides[question.paper_key]
    cap_training(questions, settings.leaf_cap, settings.seed)
    choose_benchmark(questions, settings.seed)
    order_candidates(questions, settings.seed)

    used = {question.data_point_id for question in questions}
    summary = Summary(
        project=project.name,
        counts=counts_of(questions),
        settings=settings,
        codebook_version=version.number,
        shows_context=settings.layout != Layout.JUDGE,
        synthetic=project.is_demo,
        solo=project.mode == Project.Mode.SOLO,
        data_points=len(used),
        generated_data_points=len(used & generated),
        self_reviewed_data_points=len(used & self_reviewed),
        dropped_data_points=dict(sorted(dropped.items())),
        dropped_questions=dict(sorted(dropped_questions.items())),
    )
    return Plan(questions, sides, summary, version)


def _place(figure: Figure, image: str) -> Place:
    pdf = sha256_of(figure.document.file) if figure.document else None
    return Place(pdf, figure.page, figure.number, figure.bounds, figure.width, figure.height, image != figure.image)
