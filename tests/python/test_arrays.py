"""What every stage does with any array, from any thread."""

import copy
import pickle
import sys
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from signals import STAGES, mixture, radio_mixture

import gaussline

every_stage = pytest.mark.parametrize("make", STAGES.values(), ids=STAGES)


def laid_out(x):
    """The same values in every kind of memory."""
    wide = np.zeros((2 * len(x), 3 * x.shape[1]), x.dtype)
    unaligned = np.zeros(x.nbytes + 1, np.uint8)[1:].view(x.dtype).reshape(x.shape)
    for layout in (
        x.copy(),
        np.asfortranarray(x),
        wide[::2, ::3],
        x.copy()[::-1],
        x.copy()[:, ::-1],
        unaligned,
    ):
        layout[...] = x
        yield layout


@every_stage
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_layout_makes_no_difference(make, dtype):
    x = mixture(1500, dtype=dtype)[1]
    expected = make().process(x)
    assert expected.dtype == dtype and expected[-100:].std() > 0.1
    for layout, out in zip(laid_out(x), reversed(list(laid_out(0 * expected))), strict=True):
        assert make().process(layout, out=out) is out
        assert_array_equal(out, expected)
        assert_array_equal(layout, x)
        assert_array_equal(make().process(layout, out=layout[:, : expected.shape[1]]), expected)


@pytest.mark.parametrize("dtype", [np.complex64, np.complex128])
def test_complex_layout_makes_no_difference(dtype):
    x = radio_mixture(3000)[1].astype(dtype)
    expected = gaussline.Separator(2, complex=True).process(x)
    assert expected.dtype == dtype
    for layout in laid_out(x):
        assert_array_equal(gaussline.Separator(2, complex=True).process(layout, out=layout), expected)


@every_stage
def test_an_output_that_overlaps_the_input_does_not_spoil_it(make):
    x = mixture()[1]
    expected = make().process(x[:-700])
    assert_array_equal(make().process(x[:-700], out=x[700:, : expected.shape[1]]), expected)


@every_stage
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_no_copy_is_made(make, dtype):
    x = np.asfortranarray(mixture(dtype=dtype)[1])[::2]
    stage = make()
    out = x[:, : stage.process(x).shape[1]]
    tracemalloc.start()
    stage.process(x, out=out)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < x.nbytes / 10


def test_other_numbers_are_converted():
    counts = np.random.default_rng(0).integers(-999, 999, 500)
    expected = gaussline.Gaussianizer().process(counts.astype(float))
    assert expected.shape == (500,)
    for x in (counts, counts.astype(np.int16), counts.tolist(), counts.astype(">f8")):
        assert_array_equal(gaussline.Gaussianizer().process(x), expected)
    assert gaussline.Whitener(3).process(np.empty((0, 3))).shape == (0, 3)


@every_stage
def test_bad_arrays_raise_and_change_nothing(make):
    stage, x = make(), mixture(100)[1]
    for bad in (x[:, :2], x.T, x[0], x[None], np.float32(1), np.empty((4, 0))):
        with pytest.raises(ValueError, match="shape"):
            stage.process(bad)
    for bad in (None, "text", b"1234", x.astype(str), x.astype(object), x.astype(complex), x > 0, {}):
        with pytest.raises(TypeError):
            stage.process(bad)
    for bad in (x[1:], x[:, :1], np.broadcast_to(x, x.shape)):
        with pytest.raises(ValueError):
            stage.process(x, out=bad)
    for bad in (x.tolist(), x.astype(int), x.astype(complex), x.astype(">f4"), 3):
        with pytest.raises(TypeError):
            stage.process(x, out=bad)
    assert stage.save() == make().save()


@pytest.mark.parametrize(
    "kind, settings",
    [
        (gaussline.Gaussianizer, {"channels": 0}),
        (gaussline.Gaussianizer, {"channels": -1}),
        (gaussline.Gaussianizer, {"window_frames": 2**60}),
        (gaussline.Gaussianizer, {"estimator": "best"}),
        (gaussline.Whitener, {"channels": 513}),
        (gaussline.Separator, {"channels": 2**63 - 1, "complex": True}),
        (gaussline.Separator, {"channels": 2, "rate_hz": float("nan")}),
        (gaussline.Separator, {"channels": 2, "components": 3}),
        (gaussline.Density, {"channels": 2, "taps": 0}),
        (gaussline.Classifier, {"channels": 2, "labels": ["a", "a"]}),
        (gaussline.PriceAnalyser, {"lags": 10**6}),
        (gaussline.PriceAnalyser, {"channels": 2, "pairs": [(0, 2)]}),
    ],
)
def test_bad_settings_raise(kind, settings):
    with pytest.raises(ValueError):
        kind(**settings)
    with pytest.raises(TypeError):
        kind(None)


@every_stage
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_copies_carry_on_bit_for_bit(make, dtype):
    x = mixture(3000, dtype=dtype)[1] + 1000
    expected = make().process(x)
    stage, parts = make(), []
    ways = [
        copy.copy,
        copy.deepcopy,
        lambda s: pickle.loads(pickle.dumps(s)),
        lambda s: type(s).load(s.save()),
    ]
    for i, block in enumerate(np.split(x, [0, 3, 8, 40, 511, 512, 2000])):
        stage = ways[i % 4](stage)
        parts.append(stage.process(block))
    assert_array_equal(np.concatenate(parts), expected)
    stage.reset()
    assert_array_equal(stage.process(x), expected)
    assert_array_equal(type(stage)(**stage.config).process(x), expected)


@every_stage
def test_damaged_state_raises(make):
    stage = make()
    other = gaussline.Whitener(2) if not isinstance(stage, gaussline.Whitener) else gaussline.Gaussianizer()
    for bad in (b"", stage.save()[:-1], stage.save()[:30], other.save()):
        with pytest.raises(gaussline.StateError):
            type(stage).load(bad)


@every_stage
def test_threads_take_turns(make):
    stage, x = make(), mixture(500, dtype=np.float64)[1]

    def work(_):
        stage.process(x)
        stage.status()
        stage.save()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(24)))
    alone = make()
    alone.process(np.tile(x, (24, 1)))
    assert_array_equal(stage.process(x), alone.process(x))


@every_stage
def test_the_gil_is_released(make):
    """With no switching by the clock, the other thread can run only while `process` lets it."""
    stage, x = make(), mixture()[1]
    out = stage.process(x)
    go, ran = threading.Event(), []
    other = threading.Thread(target=lambda: go.wait() and ran.append(True))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e4)
    try:
        other.start()
        go.set()
        for _ in range(10_000):
            if not ran:
                stage.process(x, out=out)
        assert ran
    finally:
        sys.setswitchinterval(interval)
        other.join()
