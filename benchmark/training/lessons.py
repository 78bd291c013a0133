"""A release's questions as things to learn from, for the preview and the export alike."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from benchmark.judging.catalogue import Mask, catalogue_of
from benchmark.judging.plan import QUESTIONS_AT_ONCE
from benchmark.judging.protocols import Preset, protocol_for
from benchmark.judging.scenes import Material, Stage
from benchmark.providers.calls import Ask
from benchmark.releases.models import Question, Release
from benchmark.training.evidence import evidence_in
from benchmark.training.pairs import Pair, pairs_of
from papers import files


class Lesson(NamedTuple):
    key: str
    paper: str
    claim: str
    winner: int
    evidence: list[str] | None
    material: Material

    def in_order(self, release: Release, order: list[int]) -> tuple[Ask, list[Pair]]:
        """The prompt is the one that the tuned judge will be asked with."""
        stage = Stage(release.summary, protocol_for(Preset.OURS, release.summary), files.read)
        return stage.ask(self.material, order), pairs_of(self.evidence, self.winner, order)


def splits_of(release: Release) -> dict[str, Mask]:
    catalogue = catalogue_of(release)
    sides = catalogue.by["side"]
    return {"train": catalogue.in_training, "validation": sides.mask("validation"), "test": sides.mask("test")}


def lessons_at(release: Release, positions: list[int]) -> Iterator[Lesson]:
    catalogue, left = catalogue_of(release), iter(positions)
    while batch := list(islice(left, QUESTIONS_AT_ONCE)):
        rows, materials = Question.objects.order_by(), catalogue.materials(batch)
        # A claim may name any method of its paper, and not only this question's candidates.
        of_its_papers = np.isin(catalogue.papers.codes, catalogue.papers.codes[batch])
        names: defaultdict[str, set[str]] = defaultdict(set)
        for paper, methods in rows.filter(pk__in=catalogue.ids[of_its_papers].tolist()).values_list(
            "paper_key", "methods"
        ):
            names[paper].update(methods)
        found = rows.only("key", "paper_key", "claim", "methods", "winner").in_bulk(catalogue.ids[batch].tolist())
        for position in batch:
            each = found[catalogue.ids[position]]
            evidence = evidence_in(each.claim, each.methods[each.winner], names[each.paper_key])
            yield Lesson(each.key, each.paper_key, each.claim, each.winner, evidence, materials[position])
