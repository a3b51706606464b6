"""The stand-ins for QuantileTransformer and FastICA."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import signal, stats
from signals import mixture, separation_db
from sklearn.datasets import load_breast_cancer, load_wine
from sklearn.decomposition import FastICA
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import QuantileTransformer
from sklearn.utils.estimator_checks import check_estimator

from gaussline import estimators
from gaussline.estimators import ICA, MarginalGaussianizer

LAWS = [
    stats.norm(1e12),
    stats.uniform(0, 1e-200),
    stats.expon(),
    stats.lognorm(2),
    stats.cauchy(),
    stats.beta(0.5, 0.5),
]


def draw(rows, seed=0):
    return np.column_stack([law.rvs(rows, random_state=seed + i) for i, law in enumerate(LAWS)])


def rank_errors(transformer):
    """The largest error in each column's distribution function."""
    p = np.linspace(0.001, 0.999, 999)
    y = transformer.transform(np.column_stack([law.ppf(p) for law in LAWS]))
    return abs(stats.norm.cdf(y) - p[:, None]).max(axis=0)


@pytest.mark.filterwarnings("ignore:Skipping check check_array_api")
@pytest.mark.parametrize("name", estimators.__all__)
def test_scikit_learns_checks(name):
    check_estimator(getattr(estimators, name)())


@pytest.mark.parametrize("rows", [50, 2000, 100_000])
def test_marginals_are_as_good_as_the_peers(rows):
    x = draw(rows)
    peer = QuantileTransformer(n_quantiles=min(rows, 1000), output_distribution="normal", random_state=0)
    ours = rank_errors(MarginalGaussianizer().fit(x))
    assert ours.max() < 1.63 / np.sqrt(rows)  # Kolmogorov's bound at 1%.
    assert ours.mean() < rank_errors(peer.fit(x)).mean()


def test_the_order_of_rows_makes_no_difference_to_the_marginals():
    x = draw(40_000)
    ordered = np.sort(x, axis=0)
    assert_array_equal(
        MarginalGaussianizer().fit(ordered).transform(x), MarginalGaussianizer().fit_transform(x)
    )
    in_parts = MarginalGaussianizer()
    for part in np.array_split(ordered, 9):
        in_parts = pickle.loads(pickle.dumps(in_parts.partial_fit(part)))
    assert rank_errors(in_parts).max() < 1.63 / np.sqrt(len(x))


def test_far_clusters_are_resolved():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(20_000, 1)) + 1000 * rng.integers(3, size=(20_000, 1))
    assert (
        stats.kstest(MarginalGaussianizer(output_distribution="uniform").fit_transform(x)[:, 0], "uniform")[0]
        < 0.01
    )


def test_ties_gaps_and_constants():
    rng = np.random.default_rng(0)
    x = np.c_[
        rng.exponential(size=5000) * (rng.random(5000) < 0.4), np.full(5000, 7), rng.normal(size=(5000, 2))
    ]
    x[::3, 2] = x[:, 3] = np.nan
    fitted = MarginalGaussianizer().fit(x)
    y = fitted.transform(x)
    assert_array_equal(np.isnan(y), np.isnan(x))
    assert y[x[:, 0] == 0, 0] == pytest.approx(stats.norm.ppf(0.3), abs=0.2)
    assert_array_equal(y[:, 1], 0)
    assert_allclose(fitted.inverse_transform(y), x, atol=1e-3, rtol=1e-3)
    beyond = fitted.transform(np.outer([10, 1e3, 1e6, 1e300], [1, 1, 1, 1]))[:, 2]
    assert np.isfinite(beyond).all() and (np.diff(beyond) > 0).all()


@pytest.mark.parametrize("output, ends", [("normal", [-9, 9]), ("uniform", [0, 1])])
def test_the_inverse_stays_within_the_range_seen(output, ends):
    x = draw(2000)
    fitted = MarginalGaussianizer(output_distribution=output).fit(x)
    assert_array_equal(fitted.inverse_transform(np.outer(ends, np.ones(6))), [x.min(axis=0), x.max(axis=0)])


SHAPES = {
    "laplace": lambda rng, size: rng.laplace(size=size),
    "uniform": lambda rng, size: rng.uniform(size=size),
    "skewed": lambda rng, size: rng.exponential(size=size),
    "sparse": lambda rng, size: rng.normal(size=size) * (rng.random(size) < 0.05),
}


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("size", [(1000, 4), (5000, 12), (50_000, 3)])
def test_components_are_as_good_as_the_peers(shape, size):
    margins = []
    for rng in map(np.random.default_rng, range(4)):
        sources = SHAPES[shape](rng, size)
        sources = sources[sources[:, 0].argsort()]
        x = sources @ rng.normal(size=(size[1], size[1]))
        ours, peers = (separation_db(e.fit_transform(x), sources) for e in (ICA(), FastICA(random_state=0)))
        margins.append(ours - peers)
    assert np.mean(margins) > 0


def test_the_peers_own_example():
    time = np.linspace(0, 8, 2000)
    sources = np.c_[np.sin(2 * time), np.sign(np.sin(3 * time)), signal.sawtooth(2 * np.pi * time)]
    sources += 0.2 * np.random.RandomState(0).normal(size=sources.shape)
    x = sources @ np.array([[1, 1, 1], [0.5, 2, 1], [1.5, 1, 2]]).T
    assert abs(np.corrcoef(ICA(3).fit_transform(x).T, sources.T)[:3, 3:]).max(axis=0).min() > 0.99


def test_components_are_white_and_invertible_in_any_units():
    sources, x = mixture(dtype=np.float64)
    x = np.c_[x, x[:, 0] - x[:, 1], np.ones(len(x))] * [1, 1e-60, 1e60, 1, 1] + [1e7, 0, 0, 0, 0.1]
    ica = ICA().fit(x)
    y = ica.transform(x)
    assert ica.rank_ == 3 and separation_db(y[:, :3], sources) > 25
    assert_allclose(y.T @ y / len(y), np.diag([1, 1, 1, 0, 0]), atol=1e-5)
    assert_allclose((ica.inverse_transform(y) - x)[:, :4] / x[:, :4].std(axis=0), 0, atol=1e-5)


def test_fewer_components_are_the_strongest():
    sources, x = mixture(channels=2, dtype=np.float64)
    faint = np.random.default_rng(1).normal(0, 0.01, (len(x), 1)) * np.ones(4)
    assert separation_db(ICA(2).fit_transform(np.c_[x, faint]), sources) > 25


def test_components_learn_from_every_part_and_keep_their_places():
    sources, x = mixture(80_000, dtype=np.float64)
    ica = ICA().fit(x[:500])
    early = ica.transform(x)
    for part in np.array_split(x[500:][sources[500:, 0].argsort()], 5):
        ica = pickle.loads(pickle.dumps(ica.partial_fit(part)))
    assert separation_db(ica.transform(x), sources) > 35
    assert np.corrcoef(early.T, ica.transform(x).T).diagonal(3).min() > 0.95


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("load", [load_wine, load_breast_cancer])
def test_they_stand_in_for_their_peers_in_a_pipeline(load):
    x, labels = load(return_X_y=True)
    ours = make_pipeline(MarginalGaussianizer(), ICA(8), LogisticRegression())
    peers = make_pipeline(
        QuantileTransformer(output_distribution="normal"), FastICA(8, random_state=0), LogisticRegression()
    )
    assert cross_val_score(ours, x, labels).mean() > cross_val_score(peers, x, labels).mean() - 0.01


def test_data_frames_keep_their_names():
    frame = pd.DataFrame(mixture()[1], columns=["a", "b", "c"])
    steps = make_pipeline(MarginalGaussianizer(), ICA(2)).set_output(transform="pandas")
    assert list(steps.fit_transform(frame).columns) == ["ica0", "ica1"]
    assert list(steps[0].transform(frame).columns) == ["a", "b", "c"]


@pytest.mark.parametrize("bad", [ICA(0), ICA(4), ICA(1.5), MarginalGaussianizer(output_distribution="flat")])
def test_bad_settings_raise(bad):
    with pytest.raises(ValueError):
        bad.fit(mixture()[1])


@pytest.mark.filterwarnings("error")
def test_ica_matches_fastica_on_a_wide_short_table() -> None:
    rng = np.random.default_rng(0)
    sources = np.c_[rng.laplace(size=(3000, 48)), rng.uniform(size=(3000, 48))]
    x = sources @ rng.normal(size=(96, 96))
    ours, peers = (
        abs(np.corrcoef(sources.T, ica.fit_transform(x).T)[:96, 96:]).max(axis=1).mean()
        for ica in (ICA(), FastICA(max_iter=1000, random_state=0))
    )
    assert ours > peers > 0.97


def test_ica_warns_when_it_has_not_converged() -> None:
    x = np.random.default_rng(0).normal(size=(2000, 24))
    with pytest.warns(ConvergenceWarning, match="did not converge") as caught:
        ica = ICA().fit(x)
    assert f"{ica.n_iter_} iterations" in str(caught[0].message)
    assert_allclose(np.cov(ica.transform(x).T, bias=True), np.eye(24), atol=1e-6)
