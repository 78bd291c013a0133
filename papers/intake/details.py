"""Applying a table of details to the project's papers."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import partial
from pathlib import PureWindowsPath

from rapidfuzz import fuzz, process

from accounts.errors import RefusedError
from jobs.attempts import Attempt
from jobs.models import Job
from papers import files
from papers.intake.details_table import Row, read_details
from papers.intake.kinds import Kind
from papers.intake.storing import finish_upload, read_apart
from papers.models import Paper
from papers.text import count_of, letters

MIN_TITLE_LIKENESS = 95


def ingest_details(attempt: Attempt, file: str) -> None:
    """A table with a fault changes nothing. Rows that match no paper are listed, and the rest are applied."""
    project = attempt.access.project
    rows = read_apart(attempt, partial(read_details, files.read(file)))
    if arriving := project.uploads.filter(job__state__in=Job.UNFINISHED).exclude(file__endswith=Kind.DETAILS):
        attempt.resume_after([upload.job for upload in arriving], "Waiting for the papers that it describes")
        return
    papers = project.papers.in_bulk()
    matcher = Matcher(papers.values(), project.documents.values_list("name", "paper"), rows)
    changes: defaultdict[int, dict[str, tuple[str | int, int]]] = defaultdict(dict)
    unmatched = []
    for row in rows:
        matches = matcher.papers_for(row)
        if not matches:
            unmatched.append(f"Line {row.line}: no paper matches “{row.file or row.details.get('title', '')}”.")
        for paper_id in matches:
            for field, value in row.details.items():
                earlier, line = changes[paper_id].setdefault(field, (value, row.line))
                if earlier != value:
                    raise RefusedError(
                        f"Lines {line} and {row.line} describe one paper but differ: {earlier}, {value}."
                    )
    if not changes:
        raise RefusedError("None of its rows matches a paper by file name or title. Add the PDFs first.")
    with attempt.writing():
        for paper_id, fields in changes.items():
            project.papers.filter(pk=paper_id).update(**{field: value for field, (value, _) in fields.items()})
        attempt.access.log("papers.described", papers=len(changes))
        finish_upload(attempt, f"{count_of(len(changes), 'paper')} updated.", unmatched)


class Matcher:
    def __init__(self, papers: Iterable[Paper], documents: Iterable[tuple[str, int]], rows: list[Row]) -> None:
        self._by_title: defaultdict[str, set[int]] = defaultdict(set)
        self._by_file: defaultdict[str, set[int]] = defaultdict(set)
        for paper in papers:
            self._by_title[_title_key(paper.title)].add(paper.pk)
        for name, paper_id in documents:
            self._by_file[_file_key(name)].add(paper_id)
        taken = {paper_id for row in rows for paper_id in self._exactly(row)}
        self._unclaimed = [title for title, paper_ids in self._by_title.items() if not paper_ids & taken]

    def papers_for(self, row: Row) -> set[int]:
        """Several where they share a title, as two versions of one paper do."""
        return self._exactly(row) or self._nearly(_title_key(str(row.details.get("title", ""))))

    def _exactly(self, row: Row) -> set[int]:
        by_file = self._by_file.get(_file_key(row.file), set())
        # Different papers are often all called "main.pdf".
        return (
            by_file if len(by_file) == 1 else self._by_title.get(_title_key(str(row.details.get("title", ""))), set())
        )

    def _nearly(self, title: str) -> set[int]:
        """A slip in a title is forgiven; another number or a "++" is another paper."""
        alike = process.extract(title, self._unclaimed, scorer=fuzz.ratio, score_cutoff=MIN_TITLE_LIKENESS, limit=2)
        if len(alike) == 1 and re.findall(r"[\d+]", alike[0][0]) == re.findall(r"[\d+]", title):
            return self._by_title[alike[0][0]]
        return set()


def _title_key(title: str) -> str:
    return "+".join(map(letters, title.split("+")))


def _file_key(name: str) -> str:
    return PureWindowsPath(name).name.casefold().removesuffix(".pdf")
