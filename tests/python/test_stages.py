"""Each stage's own methods, against the command and against known sources."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
from signals import STAGES, mixture, radio_mixture, separation_db

import gaussline


@pytest.mark.parametrize(
    "name, line",
    [
        ("gaussianizer", ["gaussianize"]),
        ("whitener", ["whiten"]),
        ("separator", ["separate"]),
        ("homomorphic", ["separate", "--model", "homomorphic"]),
        ("post-nonlinear", ["separate", "--model", "post-nonlinear"]),
    ],
)
def test_the_bits_and_the_state_are_the_commands(name, line, command, tmp_path):
    stage, x = STAGES[name](), mixture(20000)[1]
    output = command(line[0], x, *line[1:], "-o", "-", "--output-format", "f32", "--save", "state")
    assert stage.process(x).tobytes() == output
    assert_array_equal(type(stage).load((tmp_path / "state").read_bytes()).process(x), stage.process(x))


def test_complex_separation(command):
    sources, x = radio_mixture()
    separator = gaussline.Separator(2, complex=True)
    assert separator.process(x).tobytes() == command(
        "separate", x, "--complex", "-o", "-", "--output-format", "f32"
    )
    separator.freeze()
    y = separator.process(x)
    assert separation_db(y, sources) > 25
    assert_allclose((x - separator.mean()) @ separator.unmixing().T, y, atol=1e-4)
    status = separator.status()
    assert status.rank == len(status.outputs) == separator.output_channels == 2
    assert sum(output.power_share for output in status.outputs) == pytest.approx(1)
    separator.remove([1])
    assert_allclose(
        separator.process(x), np.outer(y[:, 0], separator.mixing()[:, 0]) + separator.mean(), atol=1e-3
    )
    with pytest.raises(TypeError, match="complex"):
        separator.process(x.real)


def test_a_marginal_is_the_channels_distribution():
    truth = stats.logistic(5, 2)
    stage = gaussline.Gaussianizer(window_frames=65536)
    stage.process(truth.rvs(65536, random_state=0))
    marginal, x = pickle.loads(pickle.dumps(stage.marginal())), np.linspace(0, 10, 6).reshape(2, 3)
    assert_allclose(marginal.cdf(x), truth.cdf(x), atol=0.01)
    assert_allclose(marginal.pdf(x), truth.pdf(x), rtol=0.1)
    assert_allclose(marginal.log_density(x), truth.logpdf(x), atol=0.1)
    assert_allclose(marginal.score(x), np.tanh((x - 5) / 4) / 2, atol=0.15)
    assert_allclose(marginal.inverse(marginal.forward(x)), x, atol=1e-5)
    assert isinstance(marginal.quantile(0.5), float)
    with pytest.raises(IndexError):
        stage.marginal(1)


def test_components_and_removal():
    sources, x = mixture(20000, 2)
    x = np.c_[x, x.sum(axis=1)]
    separator = gaussline.Separator(3, components=2)
    separator.process(x)
    separator.freeze()
    y = separator.process(x)
    assert y.shape == (20000, 2) and separation_db(y, sources) > 25
    assert_allclose(y @ separator.mixing().T + separator.mean(), x, atol=1e-3)
    separator.remove([0, 1])
    assert separator.process(x).std(axis=0) == pytest.approx([0, 0, 0], abs=1e-3)
    separator.stop_removing()
    assert_array_equal(separator.process(x), y)
    for bad in (lambda: separator.remove([2]), lambda: separator.remove([-1]), lambda: separator.curve(0)):
        with pytest.raises(ValueError):
            bad()


@pytest.mark.parametrize("iq", [False, True])
def test_a_lost_source_is_not_removed(iq):
    sources, x = radio_mixture(60000) if iq else mixture(60000, 2)
    separator = gaussline.Separator(2, complex=iq)
    separator.remove([0])
    separator.process(x)
    assert not any(output.lost for output in separator.status().outputs)
    moved = sources @ [[1, 1], [1, -1]]
    cleaned = separator.process(moved)
    assert separator.status().outputs[0].lost is True
    assert_allclose(cleaned[-1000:], moved[-1000:], atol=1e-4)


@pytest.mark.parametrize(("frames", "components"), [(600, 3), (30000, 1)])
def test_dependence_is_nan_until_measured_and_for_a_lone_output(frames, components):
    separator = gaussline.Separator(3, components=components)
    separator.process(mixture(frames)[1])
    status = separator.status()
    assert status.outputs[0].active and np.isnan([status.dependence, status.outputs[0].dependence]).all()


def test_curves_undo_bent_sensors():
    x = np.random.default_rng(0).uniform(-1, 1, (60000, 2)) @ [[1, 0.6], [0.5, 1]]
    readings = np.tanh(1.5 * x) + 1e9
    separator = gaussline.Separator(2, model="post-nonlinear")
    separator.process(readings)
    curve = pickle.loads(pickle.dumps(separator.curve(0)))
    assert np.corrcoef(curve.straighten(readings[:, 0]), x[:, 0])[0, 1] > 0.995
    assert_allclose(curve.straighten(curve.readings[1:-1]), curve.values[1:-1], atol=1e-3)


def test_known_sources_set_the_order():
    rng = np.random.default_rng(0)
    sources = np.c_[rng.uniform(-2, 2, 30000), rng.laplace(size=30000)]
    flat = gaussline.SourceDistribution.from_density([0, 1], [1, 1])
    peaked = gaussline.SourceDistribution.from_sample(1e12 + rng.laplace(size=5000))
    for known, order in (([flat, peaked], [0, 1]), ([peaked, flat], [1, 0])):
        separator = gaussline.Separator(2, sources=pickle.loads(pickle.dumps(known)))
        y = separator.process(sources @ [[1, 0.7], [0.6, 1]])
        assert abs(np.corrcoef(y[-5000:].T, sources[-5000:, order].T).diagonal(2)).min() > 0.99
    with pytest.raises(ValueError):
        gaussline.SourceDistribution.from_sample([1, 2, 3])
    with pytest.raises(TypeError):
        gaussline.Separator(2, sources=[None])


def test_reset_keeps_the_outputs_to_remove():
    separator, x = gaussline.Separator(3, components=2), mixture()[1]
    separator.remove([0])
    cleaned = separator.process(x)
    separator.reset()
    assert_array_equal(separator.process(x), cleaned)
    assert cleaned.shape == x.shape


@pytest.mark.parametrize("kind", gaussline.Stage.__subclasses__())
def test_channels_are_found_by_name(kind):
    stage = pickle.loads(pickle.dumps(kind(2, channel_names=["a", "b"])))
    assert stage.config["channel_names"] == ["a", "b"] and stage.latency_frames() == 0
    assert stage.find_channels(["b", "spare", "a"]) == [2, 0]
    with pytest.raises(ValueError, match="'b'; there are 'a', 'c'"):
        stage.find_channels(["a", "c"])
    assert kind(2).find_channels(["b", "a"]) == [0, 1]
    with pytest.raises(ValueError, match="name"):
        kind(2, channel_names=["a"])


@pytest.mark.parametrize("kind", [gaussline.Separator, gaussline.PriceAnalyser])
def test_a_complex_signal_has_one_name(kind):
    stage = kind(**kind(2, complex=True, channel_names=["left", "right"]).config)
    assert stage.config["channel_names"] == ["left", "right"]
    assert stage.find_channels(["spare", "right", "left"]) == [2, 1]
    assert stage.offsets().shape == (2,)
    apart = kind(**kind(1, complex=True, channel_names=["i", "q"]).config)
    assert apart.find_channels(["q", "i"]) == [1, 0]
