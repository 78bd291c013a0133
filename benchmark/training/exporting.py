"""Writing pairs as an image folder, which `datasets.load_dataset` opens and TRL's `DPOTrainer` takes as it is."""

import tempfile
from collections.abc import Iterator
from contextlib import closing
from typing import Any

import msgspec
import numpy as np
from django.conf import settings

from annotation.blind.question import seeded_rank
from benchmark.providers.local import conversation
from benchmark.releases.exports.bundle import Bundle
from benchmark.releases.exports.workbench import write_card
from benchmark.releases.folder import pretty
from benchmark.training.folder import ORIGIN, ROWS
from benchmark.training.lessons import Lesson, lessons_at, splits_of
from benchmark.training.models import PairSet
from benchmark.training.pairs import Orders, orders_of
from benchmark.training.recipes import Origin, PairCounts
from jobs.attempts import Attempt
from papers import files


def export_pairs(attempt: Attempt, pair_set: PairSet) -> None:
    release, masks = pair_set.release, splits_of(pair_set.release)
    counts = {"train": PairCounts(), "validation": PairCounts()}
    papers, total = set(), sum(int(masks[split].sum()) for split in counts)
    with tempfile.TemporaryFile(dir=settings.TEMP_DIR) as file:
        with closing(Bundle(file, lambda _: attempt.check())) as bundle:
            write_card(bundle, release)
            for split, count in counts.items():
                lines = []
                for lesson in lessons_at(release, np.flatnonzero(masks[split]).tolist()):
                    done = sum(each.questions for each in counts.values())
                    attempt.progress(done, total, f"{done:,} of {total:,} questions")
                    lines += [msgspec.json.encode(row) + b"\n" for row in _add_images(bundle, pair_set, split, lesson)]
                    papers.add(lesson.paper)
                    count.questions, count.pairs = count.questions + 1, len(lines)
                    count.with_evidence += bool(lesson.evidence)
                if lines:
                    bundle.add(f"{split}/{ROWS}", lines)
            origin = Origin(
                1, release.summary.project, release.number or 0, Orders(pair_set.orders), counts, sorted(papers)
            )
            bundle.add(ORIGIN, pretty(origin))
        size, stored = file.tell(), files.store(file, ".zip")
    train = counts["train"]
    with attempt.writing():
        PairSet.objects.filter(pk=pair_set.pk).update(file=stored, size=size, counts=msgspec.to_builtins(train))
        bare = train.questions - train.with_evidence
        attempt.finish(f"{train.pairs:,} pairs from {train.questions:,} questions, {bare:,} of them with bare letters")


def _add_images(bundle: Bundle, pair_set: PairSet, split: str, lesson: Lesson) -> Iterator[dict[str, Any]]:
    """Yields the rows that show them."""
    for copy, order in enumerate(orders_of(lesson.key, len(lesson.material.crops), Orders(pair_set.orders))):
        ask, pairs = lesson.in_order(pair_set.release, order)
        assert ask.picture
        # Not its id, in which `datasets` might find a word such as "test" and take it for a split.
        name = f"{seeded_rank(lesson.key, copy).hex()[:24]}.png"
        bundle.add(f"{split}/{name}", ask.picture.png())
        for pair in pairs:
            yield {
                "file_name": name,
                "id": f"{lesson.key}/{copy}/{pair.wrong}",
                "paper_id": lesson.paper,
                "prompt": conversation(ask, {}),
                "chosen": [{"role": "assistant", "content": [{"type": "text", "text": pair.chosen}]}],
                "rejected": [{"role": "assistant", "content": [{"type": "text", "text": pair.rejected}]}],
            }
