"""Counting a project's records, or a release's, for coverage."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property

from django.db.models import Count

from accounts.access import Access
from accounts.models import Project, Role
from annotation.models import DataPoint, Sheet
from annotation.review import final_points
from benchmark.curation.coverage import tables
from benchmark.curation.coverage.corpus import Corpus, Counts, PaperFacts
from benchmark.curation.table import Table
from benchmark.releases.frozen import Frozen
from benchmark.releases.models import Release
from papers.models import Figure
from taxonomy.versions import current_version

TABLE_NAMES = (*tables.OF_A_CORPUS, "panels")


@dataclass
class Coverage:
    """Of a release; or with none, of the project's validated data points, and if asked its submitted ones."""

    access: Access
    release: Release | None = None
    with_submitted: bool = False

    def __post_init__(self) -> None:
        self.access.require(Role.REVIEWER)

    @cached_property
    def corpus(self) -> Corpus:
        if self.release:
            return _of_release(self.release)
        states = [DataPoint.State.VALIDATED, *([DataPoint.State.SUBMITTED] if self.with_submitted else [])]
        return _of_project(self.access.project, states)

    def table(self, name: str) -> Table:
        """`name` is one of `TABLE_NAMES`."""
        return self._panels() if name == "panels" else tables.OF_A_CORPUS[name](self.corpus)

    def comparisons(self) -> dict[str, int]:
        """Comparison figures, by the key of their paper. A release does not record them."""
        if self.release:
            return {}
        figures = self.access.project.figures.filter(triage=Figure.Triage.COMPARISON)
        counts = dict(figures.values_list("paper").annotate(count=Count("*")).order_by())
        return {key: counts.get(pk, 0) for pk, key in self.access.project.papers.values_list("pk", "key")}

    def _panels(self) -> Table:
        if self.release:
            answers = self.release.summary.counts.answers
            return tables.panels({int(size): sum(each) for size, each in answers.items()}, ["candidates", "questions"])
        sheets = self.access.project.sheets.filter(standing=Sheet.Standing.FINAL).exclude(example_sizes="")
        sizes = Counter[int]()
        for listed, count in sheets.values_list("example_sizes").annotate(count=Count("*")).order_by():
            for size in listed.split():
                sizes[int(size)] += count
        return tables.panels(sizes, ["panels", "examples"])


def _of_project(project: Project, states: list[DataPoint.State]) -> Corpus:
    codebook = current_version(project).codebook
    names = {leaf.key: (axis.name, leaf.name) for axis, leaves in codebook.leaves_by_axis for leaf in leaves}
    names[""] = ("", "")
    points = final_points(project).filter(state__in=states)
    # These groups follow an index, and so need no sorting.
    groups = points.values("state", "leaf", "reason", "paper").annotate(count=Count("*")).order_by()
    counted = defaultdict[str, dict[int, int]](dict)
    for leaf, paper, count in groups.values_list("leaf", "paper", "count"):
        by_paper = counted[leaf]
        by_paper[paper] = by_paper.get(paper, 0) + count
    rows = list(project.papers.order_by("pk").values_list("pk", *PaperFacts._fields))
    places = {row[0]: place for place, row in enumerate(rows)}
    counts = {
        names[leaf]: {places[paper]: count for paper, count in by_paper.items()}
        for leaf, by_paper in counted.items()
        if leaf in names
    }
    unplaced = sum(sum(by_paper.values()) for leaf, by_paper in counted.items() if leaf not in names)
    return Corpus(codebook, [PaperFacts._make(row[1:]) for row in rows], counts, unplaced)


def _of_release(release: Release) -> Corpus:
    def counted() -> list[tuple[str, str, str, int]]:
        if not release.is_imported:
            groups = release.questions.values_list("paper_key", "axis", "leaf")
            return list(groups.annotate(count=Count("data_point", distinct=True)).order_by())
        points = {(each.paper_key, each.axis, each.leaf, _point_of(each)) for each in release.frozen_questions()}
        return [(*group, count) for group, count in Counter(point[:3] for point in points).items()]

    groups = release.remembered("coverage", counted)
    details = release.paper_details
    papers = [PaperFacts(each.id, each.title, each.venue, each.year, each.task_type) for each in details.values()]
    papers += [PaperFacts(key, "", "", None, "") for key in sorted({group[0] for group in groups} - details.keys())]
    places = {paper.key: place for place, paper in enumerate(papers)}
    counts: Counts = {}
    for paper, axis, leaf, count in groups:
        counts.setdefault((axis, leaf), {})[places[paper]] = count
    return Corpus(release.codebook, papers, counts)


def _point_of(question: Frozen) -> object:
    """What an imported data point's questions share: the authors' paper, figure and row, or our claim and winner."""
    if source := question.source:
        return question.claim, question.text, source.figure, source.candidates[question.winner].box
    return tuple(question.key.split("__")[:3])
