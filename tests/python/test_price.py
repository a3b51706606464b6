import copy
import json
import math
import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from signals import mixture, radio_mixture

import gaussline
from gaussline import Device, SignalModel


def snapshot_of(x, **settings):
    analyser = gaussline.PriceAnalyser(x.shape[1], window_frames=gaussline.WHOLE_STREAM, **settings)
    analyser.listen(x)
    analyser.freeze()
    return analyser.snapshot()


def test_predictions_are_the_commands(command):
    x = mixture(20000, 1)[1]
    expected = json.loads(command("price", x, "--device", "clip:0.5", "--json"))
    prediction = pickle.loads(pickle.dumps(snapshot_of(x).model().predict("clip:0.5")))
    assert prediction.levels.sdr_db == expected["sdr_db"]
    assert_array_equal(prediction.autocorrelation, expected["autocorrelation"])
    variance = prediction.levels.power - prediction.levels.mean**2
    assert prediction.spectrum.power_between(0, 0.5) == pytest.approx(variance, rel=1e-3)


def test_the_arcsine_law():
    rho = np.array([1, 0.6, 0.2])
    model = copy.deepcopy(SignalModel.standard("gaussian", rho[1:]))
    law = 2 / np.pi * np.arcsin(rho)
    prediction = model.predict(Device.limiter())
    assert_allclose(model.rho, rho)
    assert_allclose(prediction.autocorrelation, law, atol=1e-4)
    assert_allclose(prediction.sensitivity[1:], 2 / np.pi / np.sqrt(1 - rho[1:] ** 2), atol=1e-3)
    assert_allclose(model.input_correlation("sign", law).rho, rho, atol=1e-3)
    drive = model.drive_for_sdr("tanh", 30)
    assert model.levels(Device.soft_clipper().driven(drive)).sdr_db == pytest.approx(30, abs=0.05)
    product = Device.volterra([(1, [0, 1])])
    assert model.tap_sensitivity(product, 0, 1).mean == pytest.approx(1, abs=0.02)
    assert model.lag_sensitivities(product)[0].mean == pytest.approx(1, abs=0.02)
    assert SignalModel.copula(math.exp, [0.5]).mean == pytest.approx(math.exp(0.5), rel=1e-3)


X = np.linspace(-2, 2, 9)


@pytest.mark.parametrize(
    "device, expected",
    [
        (Device.parse("poly:0,2|clip:1"), np.clip(2 * X, -1, 1)),
        (Device.curve(math.sin), np.sin(X)),
        (Device.on_taps(2, max), X[1:]),
        (Device.half_wave_rectifier().driven(20), np.maximum(10 * X, 0)),
        (Device.table([0, 1], [3, 5]), np.interp(X, [0, 1], [3, 5])),
        (Device.fir([1, 2]).then(Device.full_wave_rectifier()), abs(X[1:] + 2 * X[:-1])),
        (Device.network([([2], 1, 3)], 4), 4 + 3 * np.tanh(1 + 2 * X)),
    ],
)
def test_devices_survive_pickling(device, expected):
    assert_allclose(pickle.loads(pickle.dumps(device)).run(X), expected)


def test_a_pair_of_channels():
    x = mixture(20000, 2)[1]
    prediction = snapshot_of(x, lags=2, pairs=[(0, 1)]).predict_pair(0, "abs", "abs")
    assert prediction.correlation[2] == pytest.approx(abs(x[:, 0] * x[:, 1]).mean(), rel=0.02)


def test_an_iq_signal():
    x = radio_mixture()[1][:, :1]
    prediction = snapshot_of(x, complex=True).model().predict(Device.on_envelope(lambda r: 2j * r))
    assert (prediction.levels.gain, prediction.levels.phase_deg) == pytest.approx((2, 90))
    assert prediction.autocorrelation.dtype == complex
    assert prediction.spectrum.adjacent_power(0.2) == pytest.approx((0, 0), abs=0.5)  # It is white.


def test_errors_come_through():
    model = SignalModel.standard("laplace")
    with pytest.raises(ZeroDivisionError):
        model.predict(Device.curve(lambda x: x / 0))
    for bad in ("clop:1", Device.curve(lambda x: math.nan), Device.parse("saleh")):
        with pytest.raises(ValueError):
            model.levels(bad)
    for bad in (
        lambda: model.levels(None),
        lambda: Device.curve(None),
        lambda: model.levels(Device.curve(str)),
    ):
        with pytest.raises(TypeError):
            bad()
    with pytest.raises(IndexError):
        gaussline.PriceAnalyser().snapshot().model()
