"""The real encoders, on plain text."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ctxdb.encoder import Slot, load_mask, load_swap
from ctxdb.language.english.encoders import MASK, SWAP

CAMPAIGN = Slot("She ", "ran", " a clean campaign and won the seat.")
WORDS = ["conducted", "jogged", "carried out", "phosphorylated", "led", "sprinted", "waged", "…", "\u200b"]


@pytest.fixture(scope="module")
def mask():
    return load_mask(MASK)


@pytest.fixture(scope="module")
def swap():
    return load_swap(SWAP)


def substitutes(mask, slot, top=15):
    return {word for word, _ in mask.substitutes(mask.read(slot).predicted, top)}


def test_the_mask_follows_the_sense(mask):
    race = substitutes(mask, Slot("She ", "ran", " down the street to catch the bus."))
    assert "conducted" in substitutes(mask, CAMPAIGN) - race
    assert "raced" in race - substitutes(mask, CAMPAIGN)


def test_the_blind_mask_does_not_see_the_target(mask):
    one, other = (mask.expect(CAMPAIGN._replace(target=word), "or") for word in ("ran", "phosphorylated"))
    assert all(map(np.array_equal, one.blind, other.blind))
    assert not np.allclose(one.beside, other.beside, atol=0.1)
    assert np.exp(one.blind[0]).sum() == pytest.approx(1, abs=1e-3)


def test_the_swap_follows_the_sense(swap):
    def nearer(slot):
        conducted, jogged = swap.vectors(slot, ["conducted", "jogged"])[:, -1] @ swap.vector(slot)
        return "conducted" if conducted > jogged else "jogged"

    assert nearer(CAMPAIGN) == "conducted"
    assert nearer(Slot("She ", "ran", " around the park every morning.")) == "jogged"


@settings(max_examples=8)
@given(st.lists(st.sampled_from(WORDS), min_size=30, max_size=70), st.integers(0, 29))
def test_a_word_has_the_same_vector_in_any_company(swap, words, place):
    alone = swap.vectors(CAMPAIGN, [words[place]])[0]
    np.testing.assert_allclose(swap.vectors(CAMPAIGN, words)[place], alone, atol=1e-6)


@settings(max_examples=10)
@given(st.text(), st.text(), st.text())
def test_any_text_can_be_read(mask, swap, before, target, after):
    slot = Slot(before * 200, target * 50, after * 200)
    assert np.isfinite(mask.read(slot).predicted).all()
    assert np.isfinite(mask.expect(slot, "or").beside).all()
    assert np.linalg.norm(swap.vector(slot)) == pytest.approx(1, abs=1e-4)


def test_the_name_of_a_special_piece_is_only_text(mask, swap):
    assert mask.network.mask not in mask.network.pieces("[MASK]")
    assert swap.network.mask not in swap.network.pieces("<mask>")
