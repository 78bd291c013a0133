import random
import re
from collections import Counter

import numpy as np
import pytest
import wordfreq

from accounts.errors import RefusedError
from benchmark.zerosense.made import Problem
from benchmark.zerosense.recipe import Font, Language, Recipe
from benchmark.zerosense.rendering import Renderer
from benchmark.zerosense.scripts import Script
from benchmark.zerosense.text.counting import text_tokens
from benchmark.zerosense.text.sampling import FrequencySampler, draw_word, pool_below
from benchmark.zerosense.text.vocabulary import valid_words
from benchmark.zerosense.typesetting.faces import face_of
from tests.benchmark.zerosense.making import layouts_of, rendered, small

MODEL = "distilbert/distilgpt2"


def test_the_words_drawn_are_the_words_on_the_page_and_rarer_than_tau():
    natural, twin = rendered(Recipe(pages=1, tau=3e-7))[0].twins
    assert [draw.word for draw in twin.draws] == re.findall("[a-z]{2,}", twin.text.lower())
    assert max(wordfreq.word_frequency(draw.word, "en") for draw in twin.draws) < 3e-7
    assert sum(twin.bins.values()) == len(twin.draws) > 300
    assert max(twin.bins) < np.median([at for at, count in natural.bins.items() for _ in range(count)])


def test_tau_is_raised_tenfold_until_there_is_a_pool():
    words, probabilities = ["a", "b", "c"], np.array([0.5, 2e-4, 7e-4])
    found = [pool_below(tau, words, probabilities) for tau in (5e-4, 2e-4, 1e-6)]
    assert [(pool.members.tolist(), pool.relaxations) for pool in found] == [([1], 0), ([1, 2], 1), ([1, 2], 3)]


def test_the_draw_is_uniform_whatever_the_probabilities():
    class Uneven(FrequencySampler):
        def pool(self, script):
            return pool_below(0.1, ["likely", "rare", "rarer"], np.array([0.9, 0.09, 1e-9]))

    rng, sampler = random.Random(0), Uneven(1, None)
    counts = Counter(draw_word(sampler, Script.LATIN, rng, bool).word for _ in range(2000))
    assert counts == pytest.approx({"rare": 1000, "rarer": 1000}, abs=70)


def test_a_tau_that_leaves_no_pool_names_the_page():
    (problem,) = rendered(small(pages=1, tau=1e-25))
    assert problem.name == "Built-in page 1"
    assert "No word is less probable than tau = 1e-25" in problem.cause


def test_the_vocabulary_has_no_stubs_obscenities_or_bare_radicals():
    assert {"ferry", "assess", "classic"} <= (english := set(valid_words(Script.LATIN)))
    assert not {"subur", "fucking", "shits"} & english
    assert not set("亻氵扌") & set(valid_words(Script.HAN))


def test_shuffling_keeps_the_pages_own_words():
    natural, shuffled, _ = rendered(Recipe(pages=1, shuffled=True))[0].twins
    before, after = (Counter(re.findall("[a-z'’]+", twin.text.lower())) for twin in (natural, shuffled))
    assert (before & after).total() > 0.95 * before.total()


@pytest.mark.ml
def test_a_models_recorded_probabilities_are_true_and_below_the_tau_in_force(monkeypatch):
    import torch
    from transformers import AutoModelForCausalLM, AutoTokenizer

    from benchmark.zerosense.text import language_model

    monkeypatch.setattr(language_model, "LONGEST_CONTEXT", 25)
    tokenizer, model = AutoTokenizer.from_pretrained(MODEL), AutoModelForCausalLM.from_pretrained(MODEL)
    recipe = small(pages=1, model=MODEL, tau=2e-8)
    renderer = Renderer(recipe)
    twin = renderer.render(layouts_of(recipe)[0]).twins[1]
    draws = twin.draws
    assert [draw.word for draw in draws] == re.findall("[a-z]{2,}", twin.text.lower())
    assert [draw.context for draw in draws] == [at % 25 for at in range(len(draws))]
    assert len(draws) > 25
    assert len({draw.relaxations > 0 for draw in draws}) == 2

    # One pass over each whole context, with no cache, and the pool found again from the tokenizer's own list.
    known = tokenizer.get_vocab()
    valid = [known[f"Ġ{word}"] for word in valid_words(Script.LATIN) if f"Ġ{word}" in known]
    for start in range(0, len(draws), 25):
        part = draws[start : start + 25]
        tokens = tokenizer("".join(f" {draw.word}" for draw in part))["input_ids"]
        with torch.no_grad():
            rows = model(torch.tensor([[tokenizer.bos_token_id, *tokens[:-1]]])).logits[0].double().softmax(-1)
        for draw, token, row in zip(part, tokens, rows, strict=True):
            tau = recipe.tau * 10**draw.relaxations
            assert row[token].item() == pytest.approx(draw.probability, rel=1e-3)
            assert row[token] < tau * 1.001
            assert (row[valid] < tau * 0.999).sum() <= draw.pool <= (row[valid] < tau * 1.001).sum()
            assert not draw.relaxations or row[valid].min() >= tau / 10 * 0.999

    chinese = renderer.render(layouts_of(small(pages=1, language=Language.CHINESE))[0])
    assert isinstance(chinese, Problem)
    assert "whole Chinese words as tokens" in chinese.cause


@pytest.mark.ml
def test_estimated_text_tokens_are_near_a_real_tokenizers():
    for twin in rendered(Recipe(pages=1))[0].twins:
        counts = text_tokens(twin.text, {"claude": MODEL})
        assert counts["claude"] != counts["qwen3-vl"] == pytest.approx(counts["claude"], rel=0.1)


@pytest.mark.ml
def test_a_model_that_cannot_be_loaded_is_named(tmp_path):
    with pytest.raises(RefusedError, match=f"“{tmp_path}” (cannot|could not) be"):
        Renderer(small(model=str(tmp_path)))


def test_only_glyphs_that_the_font_has_are_sampled():
    face = face_of(Font.SERIF, None)
    twin = rendered(small(pages=1, language=Language.CHINESE, font=Font.SERIF))[0].twins[1]
    assert len(twin.draws) > 100
    assert all(face.glyph(draw.word, 20, 0).ink.size for draw in twin.draws)
