"""Filters, by themselves and in front of a stage."""

import gc
import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import signal
from signals import STAGES, mixture, radio_mixture

import gaussline


def highpass(channels=3):
    return gaussline.Filter(channels, 250, highpass_hz=5)


def test_a_filter_is_butterworths_and_carries_on_from_a_pickle():
    x = mixture(dtype=np.float64)[1]
    x[0] = 0
    expected = signal.sosfilt(signal.butter(4, 5, "highpass", fs=250, output="sos"), x, axis=0)
    stage = highpass()
    first = stage.process(x[:1000] + 1e6)
    rest = pickle.loads(pickle.dumps(stage)).process(x[1000:] + 1e6)
    assert_allclose(np.r_[first, rest], expected, atol=1e-7)
    assert gaussline.Filter.load(stage.save()).config == eval(repr(stage), vars(gaussline)).config
    assert stage.latency_frames() == 0


def test_a_complex_column_takes_two_channels():
    x = radio_mixture(500)[1]
    assert_array_equal(highpass(4).process(x).imag, highpass(2).process(x.imag))
    with pytest.raises(TypeError, match="complex"):
        highpass(3).process(x[:, :1])


@pytest.mark.parametrize("make", STAGES.values(), ids=STAGES)
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_a_stages_filter_comes_first_and_is_kept(make, dtype):
    x = mixture(2000, dtype=dtype)[1] + (1e9 if dtype == np.float64 else 10)
    expected = make().process(highpass().process(x))
    stage = make()
    assert stage.filter is None
    stage.filter = highpass()
    first = stage.process(x[:700])
    stage = pickle.loads(pickle.dumps(stage))
    assert_array_equal(np.r_[first, stage.process(x[700:])], expected)
    stage.reset()
    assert_array_equal(stage.process(x), expected)


def test_the_attribute_is_the_stages_own_filter_until_it_is_replaced():
    x, stage = mixture(100)[1], gaussline.Whitener(3)
    stage.filter = highpass()
    own = stage.filter
    with pytest.raises(ValueError, match="channels"):
        stage.filter = highpass(2)
    stage.process(x)
    used = own.save()
    assert used != highpass().save()
    stage.filter = None
    assert stage.filter is None and own.save() == used
    stage.filter = own
    stage.filter.reset()
    kept = stage.filter
    del stage
    gc.collect()
    assert own.save() == used
    assert_array_equal(kept.process(x), highpass().process(x))


@pytest.mark.parametrize("settings", [{"highpass_hz": 200}, {"order": 3}, {"order": -2}, {"notches_hz": [0]}])
def test_bad_settings_raise(settings):
    with pytest.raises(ValueError):
        gaussline.Filter(2, 250, **settings)
