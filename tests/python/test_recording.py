"""A whole recording, separated with hindsight."""

import gc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from signals import mixture, radio_mixture, separation_db

import gaussline


def jumping(half=60_000):
    rng = np.random.default_rng(0)
    sources = np.c_[rng.laplace(size=2 * half), rng.uniform(-2, 2, 2 * half)]
    return sources, np.r_[sources[:half] @ [[1, -0.3], [0.5, 1]], sources[half:] @ [[1, 0.6], [-0.4, 1]]]


def test_both_sides_of_a_jump_are_separated_in_any_layout():
    sources, x = jumping()
    results = []
    for layout in (x + 1e9, (x + 1e9)[::-1].copy()[::-1]):
        recording = gaussline.RecordingSeparator(gaussline.Separator(2, 8000))
        gc.collect()
        recording.learn(layout)
        recording.finish()
        assert not recording.steady() and recording.jumps() == [pytest.approx(60_000, abs=500)]
        results.append(recording.apply(layout))
    assert_array_equal(*results)
    for part in (slice(5000), slice(60_500, 65_000)):
        assert separation_db(results[0][part], sources[part]) > 30


@pytest.mark.parametrize("complex_", [False, True])
def test_removal_is_the_frozen_separators(complex_):
    x = radio_mixture()[1] if complex_ else mixture(20_000, 2)[1]
    x = np.c_[x, x.sum(axis=1)]
    separator = gaussline.Separator(3, components=2, complex=complex_)
    recording = gaussline.RecordingSeparator(separator)
    recording.remove([1])
    for _ in range(2):
        recording.learn(x)
    recording.finish(passes=2)
    assert recording.steady() and separator.status().frozen and separator.output_channels == 3
    y = (x - separator.mean()) @ separator.unmixing().T
    assert_allclose(recording.apply(x), x - np.outer(y[:, 1], separator.mixing()[:, 1]), atol=1e-3)


def test_it_takes_turns_with_its_separator():
    separator, x = gaussline.Separator(3), mixture(500)[1]
    recording = gaussline.RecordingSeparator(separator)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda job: job(x), [recording.learn, separator.process] * 20))
    alone = gaussline.Separator(3)
    alone.process(np.tile(x, (40, 1)))
    assert_array_equal(separator.unmixing(), alone.unmixing())


def test_bad_calls_raise_and_an_empty_recording_does_not():
    recording = gaussline.RecordingSeparator(gaussline.Separator(2))
    x = mixture(100)[1]
    for call, bad in (
        (recording.learn, x),
        (recording.apply, x),
        (recording.finish, 0),
        (recording.remove, [2]),
    ):
        with pytest.raises(ValueError):
            call(bad)
    with pytest.raises(TypeError):
        gaussline.RecordingSeparator(gaussline.Whitener(2))
    recording.finish()
    assert np.isfinite(recording.apply(x[:, :2])).all()
