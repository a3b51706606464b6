"""The estimators beside scikit-learn's, for speed and for accuracy."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import signals
from report import Report
from scipy import signal, stats
from sklearn.base import is_classifier
from sklearn.decomposition import FastICA
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.mixture import GaussianMixture
from sklearn.preprocessing import QuantileTransformer
from timing import timed

from gaussline.estimators import ICA, DensityClassifier, JointDensity, MarginalGaussianizer

LAWS = [stats.norm(), stats.uniform(), stats.expon(), stats.lognorm(2), stats.cauchy(), stats.beta(0.5, 0.5)]
QUANTILES = partial(QuantileTransformer, output_distribution="normal", random_state=0)
MIXTURE = partial(GaussianMixture, 4, random_state=0)
FAST_ICA = partial(FastICA, random_state=0)

# A table, and what scores an estimator that was fitted to it.
Job = tuple[np.ndarray, Callable[[Any], float]]


def marginals(rows: int, rng: np.random.Generator) -> Job:
    """The score is the largest error in a column's distribution function, averaged over the columns."""
    p = np.linspace(0.001, 0.999, 999)
    probes = np.column_stack([law.ppf(p) for law in LAWS])
    x = np.column_stack([law.rvs(rows, random_state=rng) for law in LAWS])
    return x, lambda fitted: abs(stats.norm.cdf(fitted.transform(probes)) - p[:, None]).max(axis=0).mean()


def mixed(sources: np.ndarray, rng: np.random.Generator) -> Job:
    """The score is signal to distortion, in dB."""
    x = sources @ rng.normal(size=(sources.shape[1],) * 2)
    return x, lambda fitted: signals.separation_db(fitted.transform(x), sources)


def drawn(law: str, size: tuple[int, int], rng: np.random.Generator) -> Job:
    return mixed(getattr(rng, law)(size=size), rng)


def peers_example(independent: bool, rng: np.random.Generator) -> Job:
    t = np.linspace(0, 8, 2000)
    sources = np.c_[np.sin(2 * t), np.sign(np.sin(3 * t)), signal.sawtooth(2 * np.pi * t)]
    sources += 0.2 * rng.normal(size=sources.shape)
    return mixed(rng.permuted(sources, axis=0) if independent else sources, rng)


def skewed(rows: int, rng: np.random.Generator) -> np.ndarray:
    """Six correlated log-normal columns. For a classifier, the first gives the class."""
    return np.exp(0.5 * (rng.normal(size=(rows, 6)) + rng.normal(size=(rows, 1))))


def likelihood(rows: int, rng: np.random.Generator) -> Job:
    """The score is the mean log-density of new rows."""
    new = skewed(20_000, rng)
    return skewed(rows, rng), lambda fitted: fitted.score_samples(new).mean()


def accuracy(rows: int, rng: np.random.Generator) -> Job:
    new = skewed(20_000, rng)
    return skewed(rows, rng), lambda fitted: fitted.score(new[:, 1:], new[:, 0] > 1)


def fit_and_apply(estimator: Any, x: np.ndarray) -> None:
    if is_classifier(estimator):
        estimator.fit(x[:, 1:], x[:, 0] > 1).predict_proba(x[:, 1:])
    elif hasattr(estimator, "score_samples"):
        estimator.fit(x).score_samples(x)
    else:
        estimator.fit_transform(x)


def compare(make: Callable[[np.random.Generator], Job], kinds: tuple[Any, Any], tables: int) -> list[float]:
    results = []
    for seed in range(tables):
        x, score = make(np.random.default_rng(seed))
        for kind in kinds:
            estimator = kind()
            results.append([timed(fit_and_apply, estimator, x)(), score(estimator)])
    (seconds, ours), (peer_seconds, peers) = np.median(np.reshape(results, (tables, 2, 2)), axis=0)
    return [1e3 * seconds, peer_seconds / seconds, ours, peers]


def estimators(report: Report) -> None:
    """Beside scikit-learn's estimators

    The time to fit a table and then transform or score it. Each figure is a median over 15 small tables or 3
    large ones. The three waves of FastICA's example depend on one another, which misleads `ICA` more than it
    does a fixed contrast.
    """
    small, large = 15, 3
    groups: dict[str, tuple[tuple[Any, Any], list[tuple[str, Any, int]]]] = {
        "`MarginalGaussianizer`, `QuantileTransformer`: the largest error in a distribution function": (
            (MarginalGaussianizer, QUANTILES),
            [("50 × 6", partial(marginals, 50), small), ("200,000 × 6", partial(marginals, 200_000), large)],
        ),
        "`ICA`, `FastICA`: signal to distortion, dB": (
            (ICA, FAST_ICA),
            [
                ("50 × 2, Laplace", partial(drawn, "laplace", (50, 2)), small),
                ("2,000 × 4, exponential", partial(drawn, "exponential", (2000, 4)), small),
                ("20,000 × 32, uniform", partial(drawn, "uniform", (20_000, 32)), large),
                ("200,000 × 8, Laplace", partial(drawn, "laplace", (200_000, 8)), large),
                ("6,000 × 180, Laplace", partial(drawn, "laplace", (6000, 180)), large),
                ("FastICA's example", partial(peers_example, False), small),
                ("The same, each source shuffled", partial(peers_example, True), small),
            ],
        ),
        "`JointDensity`, `GaussianMixture(4)`: log-density of new log-normal rows": (
            (JointDensity, MIXTURE),
            [
                ("200 × 6", partial(likelihood, 200), small),
                ("50,000 × 6", partial(likelihood, 50_000), large),
            ],
        ),
        "`DensityClassifier`, `QuadraticDiscriminantAnalysis`: accuracy on such rows": (
            (DensityClassifier, QuadraticDiscriminantAnalysis),
            [("200 × 5", partial(accuracy, 200), small), ("200,000 × 5", partial(accuracy, 200_000), large)],
        ),
    }
    report.table("Estimator, peer and score", "Table", "ms", "The peer's time over it", "Score", "The peer's")
    for title, (kinds, jobs) in groups.items():
        for place, (name, make, tables) in enumerate(jobs):
            report.row(None if place else title, name, *compare(make, kinds, tables))
