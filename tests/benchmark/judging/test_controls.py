import io

import pytest
from PIL import Image, ImageOps

from accounts.errors import RefusedError
from benchmark.judging.recipes import Order
from tests import factories
from tests.benchmark.judging.judges import ALWAYS_A, columns_in, sees_the_winner
from tests.model_server import image_in, png_in, text_in


def test_a_judge_that_looks_is_consistent_over_all_orders(judge, model_server):
    run = judge(then=sees_the_winner, controls=("orders",))
    orders = run.result["orders"]
    assert (run.replies.filter(correct=True).count(), orders["consistent"], orders["vote"]["first"]) == (30, 10, 1)
    assert orders["consistent_by_chance"] == pytest.approx(1 / 9)
    released, shifted = (columns_in(image_in(model_server.requests[index])) for index in (0, 10))
    assert shifted == [released[2], *released[:2]]


def test_a_judge_that_always_says_a_is_at_chance_and_never_wins_the_vote(judge):
    orders = judge(then=ALWAYS_A, controls=("orders",)).result["orders"]
    assert orders["mean"]["first"] == pytest.approx(1 / 3)
    assert [orders["vote"]["first"], orders["consistent"], orders["first_slot_share"]] == [0, 0, 1]


def test_blank_images_take_away_what_a_judge_saw(judge, release):
    control = judge(then=sees_the_winner, controls=("blank",)).result["controls"]["blank"]
    share_of_a = release.questions.filter(winner=0).count() / 10
    assert (control["against_standard"]["first"], control["against_standard"]["second"]) == (share_of_a, 1)
    assert control["same_answer"] == share_of_a


def test_each_control_changes_just_what_it_says(admin, judge, model_server, client_of, release):
    controls = ("criterion_removed", "mismatched", "reference", "mirrored")
    run = judge(then=ALWAYS_A, controls=controls, fresh=True)
    standard, removed, mismatched, bare, mirrored = (model_server.requests[at : at + 10] for at in range(0, 50, 10))
    assert (png_in(removed[0]), "fine details" in text_in(removed[0])) == (png_in(standard[0]), False)

    paper_of = dict(zip(map(png_in, standard), release.questions.values_list("paper_key", flat=True), strict=True))
    for own, other in zip(standard, mismatched, strict=True):
        assert (text_in(own), paper_of[png_in(own)] != paper_of[png_in(other)]) == (text_in(other), True)

    assert ["grey banner" in text_in(each[0]) for each in (standard, bare)] == [True, False]
    assert image_in(bare[0]).height < 0.6 * image_in(standard[0]).height
    first_tile = (12, image_in(standard[0]).height - 268, 268, image_in(standard[0]).height - 12)
    tile, flipped = (image_in(each[0]).crop(first_tile) for each in (standard, mirrored))
    assert tile.tobytes() != flipped.tobytes() == ImageOps.mirror(tile).tobytes()

    key = release.questions.first().key
    for condition, requests in zip(controls, (removed, mismatched, bare, mirrored), strict=True):
        shown = client_of(admin).get(f"/p/lab/results/runs/{run.pk}/images/{key}.png?condition={condition}")
        assert Image.open(io.BytesIO(shown.content)).tobytes() == image_in(requests[0]).tobytes()


def test_a_control_with_nothing_to_ask_is_refused(admin, annotator, connection):
    factories.approve(admin, factories.submitted_sheet(annotator))
    with pytest.raises(RefusedError, match="No other paper"):
        factories.queue_model(admin, factories.release(admin), connection, Order(controls=("mismatched",)))
