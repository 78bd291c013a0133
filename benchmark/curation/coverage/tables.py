"""Each analysis as a table."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from operator import itemgetter

from benchmark.curation.coverage.corpus import LEADING, Corpus
from benchmark.curation.coverage.selective import Profile, profiles_of
from benchmark.curation.table import Row, Table

TOP_LEAVES = 5
SIDECAR = "Sidecar / Rejected"
"""The VisionQ authors' name for both the axis and the leaf of a data point that has none."""


def task_by_axis(corpus: Corpus) -> Table:
    axes = [axis.name for axis in corpus.codebook.axes]
    return Table(["task type", *axes], [[each.name, *(each.by_axis[axis] for axis in axes)] for each in corpus.fields])


def task_by_leaf(corpus: Corpus) -> Table:
    leaves = [support.name for support in corpus.supports]
    rows: list[Row] = [[each.name, *(each.by_leaf[leaf] for leaf in leaves)] for each in corpus.fields]
    return Table(["task type", *leaves], rows)


def task_types(corpus: Corpus) -> Table:
    header = ["task type", "papers", "covered papers", "data points", "data points per covered paper"]
    rows: list[Row] = []
    for each in corpus.field_by_task.values():
        depth, entropy = (round(each.depth, 3), round(each.entropy, 3)) if each.covered else ("", "")
        top = "; ".join(f"{leaf} ({each.by_leaf[leaf]})" for leaf in each.ranked[:TOP_LEAVES])
        rows.append([each.name, each.papers, each.covered, each.points, depth, len(each.ranked), entropy, top])
    return Table([*header, "active leaves", "entropy in bits", "top leaves"], rows)


def leaves(corpus: Corpus) -> Table:
    rows: list[Row] = [
        [each.name, each.axis, each.points, each.papers, "yes" if each.shortfall else "no"] for each in corpus.supports
    ]
    return Table(["leaf", "axis", "data points", "papers", "thin"], rows)


def venues(corpus: Corpus) -> Table:
    counts = Counter((paper.venue or "Unknown", str(paper.year or "Unknown")) for paper in corpus.papers)
    return Table(["venue", "year", "papers"], [[venue, year, count] for (venue, year), count in sorted(counts.items())])


def panels(sizes: Mapping[int, int], header: Sequence[str]) -> Table:
    return Table(list(header), sorted(sizes.items()))


def leading_leaves(corpus: Corpus) -> Table:
    rows: list[Row] = [
        [each.name, rank, leaf, each.by_leaf[leaf], each.papers_by_leaf[leaf]]
        for each in corpus.fields
        if each.task_type
        for rank, leaf in enumerate(each.leading, 1)
    ]
    return Table(["task type", "rank", "leaf", "data points", "papers"], rows)


def distribution(profiles: Sequence[Profile]) -> Table:
    counts = Counter(len(profile.tested) for profile in profiles)
    return Table(["leading leaves tested", "papers"], [[tested, counts[tested]] for tested in range(LEADING + 1)])


def papers(profiles: Sequence[Profile]) -> Table:
    rows: list[Row] = []
    for paper, field, tested in profiles:
        lists = ["; ".join(leaf for leaf in field.leading if (leaf in tested) == wanted) for wanted in (True, False)]
        flags = ["yes" if flag else "no" for flag in (field.is_small, field.is_tied)]
        rows.append([paper.key, paper.title, field.name, len(tested), len(field.leading), *lists, *flags])
    header = ["paper_id", "title", "task type", "tested", "of", "tested leaves", "untested leaves"]
    return Table([*header, "small field", "tie at tenth"], rows)


def coverage_matrix(corpus: Corpus) -> Table:
    """The VisionQ authors' table. We estimate no confidence in a task type, so that column is empty."""
    details = [(paper.key, paper.title, paper.task_type, "") for paper in corpus.papers]
    rows = [
        (*details[place], axis or SIDECAR, leaf or SIDECAR, count)
        for (axis, leaf), by_paper in sorted(corpus.counts.items())
        for place, count in by_paper.items()
    ]
    rows.sort(key=itemgetter(0))
    rows.sort(key=itemgetter(-1), reverse=True)
    header = ["paper_id", "paper_title", "task_type", "task_type_confidence", "axis", "leaf", "n_records"]
    return Table(header, rows, is_for_scripts=True)


def task_type_x_axis(corpus: Corpus) -> Table:
    """The VisionQ authors' table. Its shares are of all data points, with a leaf or without."""
    axes, rows = sorted(axis.name for axis in corpus.codebook.axes), list[Row]()
    for each in corpus.field_by_task.values():
        counts = [*(each.by_axis[axis] for axis in axes), each.without_leaf]
        if total := sum(counts):
            rows.append([each.task_type, total, *counts, *(round(100 * count / total, 1) for count in counts)])
    names = [*axes, SIDECAR]
    header = ["task_type", "n_records_total", *names, *(f"pct_{name}" for name in names)]
    return Table(header, rows, is_for_scripts=True)


OF_A_CORPUS: dict[str, Callable[[Corpus], Table]] = {
    "task_by_axis": task_by_axis,
    "task_by_leaf": task_by_leaf,
    "task_types": task_types,
    "leaves": leaves,
    "venues": venues,
    "leading_leaves": leading_leaves,
    "selective_distribution": lambda corpus: distribution(profiles_of(corpus)),
    "selective_papers": lambda corpus: papers(profiles_of(corpus)),
    "coverage_matrix": coverage_matrix,
    "task_type_x_axis": task_type_x_axis,
}
