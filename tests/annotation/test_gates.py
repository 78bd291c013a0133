import io
import json

import pytest
from django.core.files.storage import default_storage
from PIL import Image, ImageDraw, ImageFont

from annotation.checks import findings_of
from annotation.content import Claim, Content, Origin, Point
from annotation.evidence import Evidence, Tile
from annotation.gates import GATES, claims
from annotation.models import Sheet
from annotation.pixels import pixels_of
from papers import files
from papers.models import Figure
from papers.png import png_of
from papers.proposals import Role
from tests import factories, pdfs
from tests.annotation.drafts import INPUT, OTHER_RIVAL, RIVAL, WINNER, Draft

# For each gate: ways to trip it, and near misses that must pass every gate.
CASES = {
    "has_claim": ([lambda d: d.set(claim=None)], [lambda d: d.claim("keeps the thin spokes")]),
    "has_leaf_or_reason": (
        [lambda d: d.set(leaf=None), lambda d: d.set(leaf="retired")],
        [lambda d: d.set(leaf=None, reason="metric_calibration", winner=None, rivals=[])],
    ),
    "has_winner_and_rival": (
        [lambda d: d.set(winner=None), lambda d: d.set(rivals=[]), lambda d: d.set(example=None)],
        [lambda d: d.set(rivals=["m2"])],
    ),
    "candidates_have_panels": (
        [lambda d: d.panels.pop(RIVAL), lambda d: (d.add_zoom(WINNER), d.set(zoom=True))],
        [lambda d: (d.add_zoom(WINNER), d.add_zoom(RIVAL), d.set(zoom=True, rivals=["m2"]))],
    ),
    "is_confirmed": (
        [lambda d: d.set(confirmed=False), lambda d: setattr(d.panels[INPUT], "origin", Origin.PROPOSED)],
        [lambda d: setattr(d.panels[-1], "origin", Origin.PROPOSED)],
    ),
    "reference_is_shown": (
        [lambda d: (d.set(leaf="reconstruction_fidelity"), d.panels.pop(INPUT))],
        [lambda d: d.set(leaf="reconstruction_fidelity"), lambda d: d.panels.pop(INPUT)],
    ),
    "prompt_is_shown": (
        [lambda d: (d.set(leaf="count_match"), d.prompt("  "))],
        [lambda d: (d.set(leaf="count_match"), d.prompt("three wheels"))],
    ),
    "candidates_are_outputs": (
        [
            lambda d: d.set(rivals=["m1", "m2"]),
            *(
                lambda d, name=name: d.name(RIVAL, name)
                for name in ("Ground-Truth", "G.T.", "Low-Resolution", "(a) Input image")
            ),
        ],
        [
            lambda d, name=name: d.name(RIVAL, name)
            for name in ("Mask R-CNN", "Real-ESRGAN", "RefineNet", "GT-Net", "ImageBART")
        ],
    ),
    "methods_are_named": (
        [lambda d, name=name: d.name(RIVAL, name) for name in ("", "(b)", "Method 2", "method_A", "?")],
        [lambda d, name=name: d.name(RIVAL, name) for name in ("[12]", "3DGS", "PanelNet", "方法")],
    ),
    "methods_are_distinct": (
        [lambda d: d.name(RIVAL, "old net")],
        [lambda d: d.name(RIVAL, "OldNet++"), lambda d: (d.name(RIVAL, "Li [4]"), d.name(OTHER_RIVAL, "Li [5]"))],
    ),
    "is_not_an_ablation": (
        [
            lambda d: (d.name(RIVAL, "w/o attention"), d.name(OTHER_RIVAL, "FineNet (small)")),
            lambda d: (
                d.name(RIVAL, "Ours - no skip"),
                d.name(OTHER_RIVAL, "Ours + GAN"),
                d.name(WINNER, "Full model"),
            ),
        ],
        [
            lambda d: d.name(RIVAL, "FineNet w/o attention"),
            lambda d: (d.name(RIVAL, "FineNet++"), d.set(rivals=["m2"])),
        ],
    ),
    "panels_inside_figure": ([lambda d: d.resize(WINNER, top=-4, bottom=-4)], [lambda d: d.resize(WINNER, top=-0.5)]),
    "panels_large_enough": (
        [lambda d: (d.resize(RIVAL, left=6, right=-41), d.set(rivals=["m2"]))],
        [lambda d: (d.resize(RIVAL, left=5, right=-40), d.set(rivals=["m2"]))],
    ),
    "panels_apart": ([lambda d: d.resize(RIVAL, right=15)], [lambda d: d.resize(RIVAL, right=7)]),
    "candidates_share_a_scene": (
        [lambda d: d.swap_examples(RIVAL)],
        [lambda d: [setattr(panel, "example", "e1") for panel in d.panels]],
    ),
    "winner_size_is_ordinary": ([lambda d: d.resize(WINNER, bottom=-15)], [lambda d: d.resize(WINNER, bottom=-3)]),
    "crops_are_not_blank": (
        [lambda d: d.paint(RIVAL, fill="white")],
        [lambda d: d.paint(RIVAL, fill="white", speck=True)],
    ),
    "crops_show_something": (
        [lambda d: d.paint(RIVAL, fill="black")],
        [lambda d: d.paint(RIVAL, fill="black", speck=True)],
    ),
    "candidates_differ": (
        [lambda d: d.paint(RIVAL, like=WINNER), lambda d: (d.paint(RIVAL, like=WINNER), d.resize(RIVAL, left=0.25))],
        [lambda d: d.paint(RIVAL, like=WINNER, speck=True)],
    ),
    "winner_frame_is_ordinary": (
        [
            lambda d: d.paint(WINNER, frame="red"),
            lambda d: (d.paint(RIVAL, OTHER_RIVAL, frame="red"), d.paint(WINNER, frame="lime")),
        ],
        [lambda d: d.paint(RIVAL, OTHER_RIVAL, WINNER, frame="red")],
    ),
    "no_name_in_crops": (
        [
            lambda d: d.inscribe("Fine-Net"),
            lambda d: d.inscribe("(d) Ours", panel=INPUT),
            lambda d: d.inscribe("Wu et al."),
        ],
        [
            lambda d: d.inscribe("FineNet", masked=True),
            lambda d: d.inscribe("FineNet", down=49),
            lambda d: d.inscribe("OPEN 24 HOURS"),
        ],
    ),
    "no_score_in_crops": (
        [lambda d: d.inscribe("31.42/0.913"), lambda d: d.inscribe("28 dB")],
        [lambda d: d.inscribe("Apples $2.99"), lambda d: d.inscribe("Route 66")],
    ),
    "claim_is_verbatim": (
        [lambda d: d.claim("FineNet preserves the thin spokes.", in_paper=False)],
        [lambda d: d.claim("ﬁneNet keeps the thin spo-\nkes", in_paper=False)],
    ),
    "claim_names_a_preference": (
        [lambda d: d.claim("Figure 4. Qualitative comparison of FineNet and others on wheels. Best viewed in colour.")],
        [lambda d: d.claim("Qualitative comparison on wheels: ours is sharper.")],
    ),
    "winner_is_not_the_loser": (
        [
            lambda d, text=text: d.claim(text)
            for text in (
                "FineNet fails to keep the spokes, while OldNet recovers them.",
                "FineNet and BlurNet [3] both produce blurry results.",
                "OldNet gives much sharper spokes than FineNet.",
                "Our method does not preserve the spokes.",
            )
        ]
        + [lambda d: d.set(winner="m3", rivals=["m4"])],
        [
            lambda d, text=text: d.claim(text)
            for text in (
                "OldNet fails to keep the spokes, while FineNet recovers them.",
                "FineNet produces fewer artifacts than OldNet.",
                "FineNet does not suffer from blur.",
                "FineNet keeps the spokes, and OldNet blurs them.",
                "Our method recovers details that are blurred in other results.",
            )
        ],
    ),
    "question_is_blind": (
        [
            *(
                lambda d, text=text: d.set(criterion=text)
                for text in ("spokes, unlike old net", "as in ours", "see [12]")
            ),
            lambda d: d.prompt(f"a poster of {d.figure.paper.title}"),
        ],
        [lambda d: d.set(criterion="the colours of the fine netting, against the input")],
    ),
    "criterion_is_whole": (
        [lambda d: d.set(criterion="the spokes and th...")],
        [lambda d: d.set(criterion="spokes " * 40)],
    ),
    "is_not_a_duplicate": (
        [lambda d: d.repeat(), lambda d: d.repeat(winner="m2", rivals=["m3", "m4"])],
        [lambda d: d.repeat(example="e2"), lambda d: d.repeat(leaf="blur"), lambda d: d.repeat(criterion="the rim")],
    ),
}


def spoilers(kind):
    return [
        pytest.param(gate, spoil, id=f"{gate}-{number}")
        for gate, cases in CASES.items()
        for number, spoil in enumerate(cases[kind])
    ]


def test_every_gate_has_its_cases_and_stands_in_the_docs(pytestconfig):
    docs = (pytestconfig.rootpath / "docs" / "review.md").read_text()
    assert list(CASES) == [gate.name for gate in GATES]
    assert [gate.name for gate in GATES if f"| `{gate.name}` | {gate.severity.capitalize()} |" not in docs] == []


@pytest.mark.parametrize(("gate", "spoil"), spoilers(0))
def test_a_fault_trips_its_gate_and_no_other(annotator, gate, spoil):
    draft = Draft(annotator)
    spoil(draft)
    assert draft.failed_gates() == {gate}


@pytest.mark.parametrize(("gate", "spoil"), spoilers(1))
def test_a_near_miss_passes(annotator, gate, spoil):
    draft = Draft(annotator)
    spoil(draft)
    assert draft.failed_gates() == set()


@pytest.mark.parametrize(("same_pictures", "failed"), [(True, {"is_not_a_duplicate"}), (False, set())])
def test_a_repeat_in_another_version_of_the_paper_is_caught(annotator, same_pictures, failed):
    published = factories.submitted_sheet(annotator)
    preprint = Draft(annotator)
    preprint.name(RIVAL, "BlurNet [17]")
    preprint.resize(WINNER, left=0.5, bottom=-0.5)
    if same_pictures:
        preprint.figure.image = published.figure.image
    assert preprint.failed_gates() == failed
    assert findings_of(published) == []


@pytest.mark.parametrize(("source", "failed"), [("", {"claim_is_verbatim"}), ("Our lab notes", set())])
def test_without_a_pdf_a_claim_needs_a_stated_source(annotator, source, failed):
    draft = Draft(annotator)
    draft.figure.document, draft.figure.page, draft.figure.width, draft.figure.height = None, None, 880, 440
    draft.figure.save()
    draft.figure.paper.documents.all().delete()
    draft.content.claims = [Claim("c1", "FineNet is sharper.", source=source)]
    assert draft.failed_gates() == failed


def test_a_name_burnt_into_the_pixels_is_read_by_a_worker(annotator):
    draft = Draft(annotator)
    image = Image.open(io.BytesIO(files.read(draft.figure.image)))
    ImageDraw.Draw(image).text((680, 140), "FineNet", "white", ImageFont.load_default(36))
    Figure.objects.update(image=files.store(png_of(image), ".png"), document=None, page=None)
    draft.figure.refresh_from_db()
    assert draft.failed_gates() == set()
    factories.work()
    draft.sheet.figure.refresh_from_db()
    assert [finding.message for finding in findings_of(draft.sheet)] == [
        "“FineNet” can be read in the crop of “FineNet”. Mask it, or tighten the box."
    ]


def test_a_box_that_takes_in_its_printed_label_is_caught(annotator):
    factories.upload(annotator, "paper.pdf", pdfs.paper())
    draft = Draft(annotator, Figure.objects.get())
    draft.claim(pdfs.CLAIM, in_paper=False)
    for panel in (RIVAL, OTHER_RIVAL, WINNER):
        draft.resize(panel, top=-12)
    draft.save()
    factories.work()
    draft.sheet.figure.refresh_from_db()
    assert [finding.gate for finding in findings_of(draft.sheet)] == ["no_name_in_crops"]


@pytest.mark.realdata
def test_the_gates_on_meaning_seldom_doubt_a_real_claim(real_data):
    labels = [json.loads(path.read_text()) for path in (real_data / "papers" / "labels").glob("*.json")]
    doubted, total = [], 0
    for figure in (figure for label in labels for figure in label["figures"]):
        tiles = {Tile(panel["label"], Role(panel["role"]), (0, 0, 1, 1)) for panel in figure.get("panels", [])}
        winner = next((tile for tile in sorted(tiles, key=str) if tile.role == Role.PROPOSED), None)
        for claim in figure.get("claims", []) if winner else []:
            rivals = [tile for tile in tiles if tile.role == Role.BASELINE]
            evidence = Evidence(Point("d1"), Claim("c1", claim["text"]), "", Content().crops, winner, rivals, [], [], 0)
            total += 1
            if claims.winner_is_not_the_loser(evidence, None) or claims.claim_names_a_preference(evidence, None):
                doubted.append(claim["text"])
    assert total > 50
    assert len(doubted) <= 0.05 * total, doubted


def test_a_crop_is_measured_once_and_again_when_its_box_moves(annotator):
    sheet = factories.submitted_sheet(annotator)
    picture = files.read(sheet.figure.image)
    pixels_of.cache_clear()
    default_storage.delete(sheet.figure.image)
    assert findings_of(Sheet.objects.get()) == []

    files.store(picture, ".png")
    content, measured = sheet.parsed, len(sheet.measurements)
    content.panels[WINNER].box = content.panels[RIVAL].box
    assert "candidates_differ" in {finding.gate for finding in findings_of(sheet, content)}
    assert len(Sheet.objects.get().measurements) == measured
