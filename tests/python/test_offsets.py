"""Float64 streams whose offset would swamp a float."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from signals import STAGES, mixture, separation_db

import gaussline

OFFSETS = np.array([1e9, -3e11, 0])
learners = pytest.mark.parametrize("name", [name for name in STAGES if name != "analyser"])


@learners
def test_ordinary_doubles_give_the_bits_of_floats(name):
    x = mixture(dtype=np.float64)[1]
    assert_array_equal(STAGES[name]().process(x), STAGES[name]().process(x.astype(np.float32)))


@learners
def test_an_offset_makes_no_difference(name):
    # Flat sources, since on peaked ones the homomorphic model has no one answer to compare.
    x = np.random.default_rng(0).uniform(-1, 1, (20000, 3)) @ [[1, 0.4, 0.2], [0.3, 1, -0.4], [-0.2, 0.3, 1]]
    stage = STAGES[name]()
    stage.process(x[:1000] + OFFSETS)
    shifted = pickle.loads(pickle.dumps(stage)).process(x[1000:] + OFFSETS)
    shifted, plain = shifted[-2000:], STAGES[name]().process(x)[-2000:]
    if isinstance(stage, gaussline.Separator):  # Rounding can decide the sources' order and signs.
        plain = plain @ np.linalg.lstsq(plain, shifted)[0].round()
    assert (shifted - plain).std() < 0.02


@pytest.mark.parametrize("opening", [0, 1e15, np.nan])
@pytest.mark.parametrize("frames", [1, 100])
def test_a_glitch_at_the_start_does_no_lasting_harm(opening, frames):
    x = mixture(dtype=np.float64)[1]
    expected = gaussline.Gaussianizer(3, window_frames=1024).process(x)
    x += OFFSETS
    x[:frames] = opening
    assert (gaussline.Gaussianizer(3, window_frames=1024).process(x) - expected)[-2000:].std() < 0.05


def test_a_channel_may_start_late():
    x = mixture(dtype=np.float64)[1] + OFFSETS
    x[:2000, 0] = np.nan
    assert len(np.unique(gaussline.Gaussianizer(3).process(x)[-1000:, 0])) > 990


def test_results_are_in_the_inputs_units():
    sources, x = mixture(20000, dtype=np.float64)
    x += OFFSETS
    gaussianizer, whitener, separator = (STAGES[name]() for name in ("gaussianizer", "whitener", "separator"))
    for stage in (gaussianizer, whitener, separator):
        stage.process(x)
        stage.freeze()
    assert_allclose(gaussianizer.inverse(gaussianizer.process(x)), x, rtol=0, atol=1e-3)
    assert abs(gaussianizer.marginal(1).quantile(0.5) - OFFSETS[1]) < 0.1
    assert abs(gaussianizer.marginal(1).cdf(OFFSETS[1]) - 0.5) < 0.03
    assert_allclose(whitener.process(x), (x - whitener.mean()) @ whitener.matrix().T, atol=1e-3)
    y = separator.process(x)
    assert separation_db(y, sources) > 25
    separator.remove([1])
    cleaned = pickle.loads(pickle.dumps(separator)).process(x)
    assert_allclose(cleaned, x - np.outer(y[:, 1], separator.mixing()[:, 1]), rtol=0, atol=1e-3)


def test_removing_nothing_gives_the_input_back_from_the_first_frame():
    x = mixture(dtype=np.float64)[1] + OFFSETS
    separator = gaussline.Separator(3)
    separator.remove([])
    assert_allclose(separator.process(x), x, rtol=0, atol=1e-4)


def test_the_analyser_refuses_what_a_float_cannot_hold():
    with pytest.raises(ValueError, match="offset"):
        gaussline.PriceAnalyser(3).listen(mixture(dtype=np.float64)[1] + OFFSETS)


def test_leading_zeros_do_not_hide_an_offset():
    x = mixture(dtype=np.float64)[1] + OFFSETS
    x[:600] = 0
    stage = gaussline.Gaussianizer(3)
    assert len(np.unique(stage.process(x)[-1000:, 0])) > 990
    assert_allclose(stage.offsets(), OFFSETS, rtol=0, atol=5)


def test_out_may_have_the_other_precision():
    x = mixture(dtype=np.float64)[1] + OFFSETS
    stage = gaussline.Gaussianizer(3)
    narrow = stage.process(x, out=np.empty(x.shape, np.float32))
    assert_array_equal(narrow, gaussline.Gaussianizer(3).process(x))
    assert_array_equal(stage.inverse(narrow, out=np.empty(x.shape)), stage.inverse(narrow.astype(float)))
    floats = (x - OFFSETS + 1000).astype(np.float32)
    wide = gaussline.Gaussianizer(3).process(floats, out=np.empty(x.shape))
    assert_array_equal(wide, gaussline.Gaussianizer(3).process(floats))
