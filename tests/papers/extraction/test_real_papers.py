"""Extraction on real papers, against their model-labelled references."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from papers.extraction.batch import extract_files
from papers.extraction.paper import extract_paper
from papers.proposals import UnreadableFileError
from taxonomy.codebook import starter_codebook

pytestmark = pytest.mark.realdata

TARGETS = {
    "title": 0.95,
    "figure_f1": 0.98,
    "caption": 0.97,
    "comparison_recall": 0.95,
    "comparison_precision": 0.80,
    "panel_f1": 0.95,
    "method_name": 0.85,
    "role": 0.85,
    "group_f1": 0.85,
    "ready_figures": 0.60,
    "claim_top3": 0.85,
    "leaf_top5": 0.80,
}


def test_scores_meet_their_targets(real_data: Path, tmp_path: Path) -> None:
    errors = dict(extract_files(sorted((real_data / "papers" / "pdf").glob("*.pdf")), tmp_path))
    scorer, labels = real_data / "score_extraction.py", real_data / "papers" / "labels"
    command = [sys.executable, str(scorer), str(labels), str(tmp_path), "--json"]
    scores = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)

    assert set(errors.values()) == {None}
    assert {name: score for name, score in scores.items() if score < TARGETS[name]} == {}


@pytest.mark.parametrize(
    ("name", "numbers"),
    [
        ("appendix-figure-s1", "1 2 3 4 5 6 S1 S2 S3 S4 S5 S6 S7 S8 S9"),
        ("cropbox-larger-than-mediabox-deraining", "1 2 3 4 5"),
        ("cropbox-offset-negative-origin", "1 2 3 4 5 6"),
        ("supplement-self2self", "1 2 3 4"),
        ("rotated-slides", ""),
    ],
)
def test_awkward_files_give_their_figures(real_data: Path, name: str, numbers: str) -> None:
    found = extract_paper(real_data / "papers" / "awkward" / f"{name}.pdf", starter_codebook())

    assert [figure.number for figure in found.figures] == numbers.split()


def test_a_scan_is_named_as_one(real_data: Path) -> None:
    with pytest.raises(UnreadableFileError, match="scan"):
        extract_paper(real_data / "papers" / "awkward" / "scanned-rotated-notext.pdf", starter_codebook())
