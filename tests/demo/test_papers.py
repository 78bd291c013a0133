from io import BytesIO

import numpy as np
import pymupdf
import pytest
from PIL import Image

from papers.extraction.paper import extract_paper
from papers.proposals import Role
from taxonomy.codebook import starter_codebook
from tests.demo.measures import SHORTFALL
from visionq_site.demo.papers import demo_papers


@pytest.fixture(scope="module")
def papers():
    return list(demo_papers())


@pytest.fixture(scope="module")
def figures(papers):
    return [(paper, figure) for paper in papers for figure in paper.figures]


def embedded_pictures(paper, figure):
    """The pixels that the PDF holds at each panel's box, by group and label."""
    with pymupdf.open(stream=paper.pdf) as document:
        images = [block for block in document[figure.page - 1].get_text("dict")["blocks"] if "image" in block]
    pictures = {}
    for panel in figure.panels:
        (image,) = (image for image in images if image["bbox"] == pytest.approx(panel.box, abs=0.1))
        pictures[panel.group, panel.label] = np.asarray(Image.open(BytesIO(image["image"])), dtype=np.float32)
    return pictures


def test_every_claimed_winner_clearly_beats_its_rivals_in_the_printed_pixels(figures):
    unsupported = []
    for paper, figure in figures:
        pictures = embedded_pictures(paper, figure)
        references = {p.group: pictures[p.group, p.label] for p in figure.panels if p.role == Role.REFERENCE}
        for claim in (claim for claim in figure.claims if claim.leaf):
            for group in claim.examples:
                winner, *rivals = (
                    SHORTFALL[claim.leaf](pictures[group, label], references[group])
                    for label in (claim.winner, *claim.rivals)
                )
                if winner > 0.9 * min(rivals):
                    unsupported.append(f"{claim.text} Row {group}: {winner} against {rivals}")
    assert not unsupported, "\n".join(unsupported)


def test_claims_span_the_codebook_and_every_size_of_question(figures):
    codebook = starter_codebook()
    claims = [claim for _, figure in figures for claim in figure.claims]
    leaves = {claim.leaf for claim in claims if claim.leaf}
    reasons = {claim.reason for claim in claims if claim.reason}
    assert all((claim.leaf is None) != (claim.reason is None) for claim in claims)
    assert len(leaves) >= 12
    assert len({codebook.leaf_by_key[leaf].axis for leaf in leaves}) >= 4
    assert len(reasons) >= 2
    assert reasons <= codebook.reason_by_key.keys()
    assert {1 + len(claim.rivals) for claim in claims} == {2, 3, 4}


def test_claims_name_only_outputs_of_their_own_figure(figures):
    for _, figure in figures:
        outputs = {(p.group, p.label) for p in figure.panels if p.role in (Role.PROPOSED, Role.BASELINE)}
        for claim in figure.claims:
            assert {(group, label) for group in claim.examples for label in (claim.winner, *claim.rivals)} <= outputs


def test_every_paper_says_that_it_is_synthetic(papers):
    assert len(papers) == 10
    for paper in papers:
        with pymupdf.open(stream=paper.pdf) as document:
            assert "Synthetic paper" in document[0].get_text()


def test_papers_are_the_same_bytes_every_time(papers):
    assert [paper.file_name for paper, again in zip(papers, demo_papers(), strict=True) if paper != again] == []


def test_ingest_finds_each_title_figure_and_claim(papers, tmp_path):
    for paper in papers:
        (tmp_path / paper.file_name).write_bytes(paper.pdf)
        found = extract_paper(tmp_path / paper.file_name, starter_codebook())
        assert found.title == paper.title
        assert [(f.number, f.page, len(f.proposals.panels)) for f in found.figures] == [
            (f.number, f.page, len(f.panels)) for f in paper.figures
        ]
        for claim in (claim for figure in paper.figures for claim in figure.claims):
            assert any(claim.text in passage.text for passage in found.passages), claim.text
