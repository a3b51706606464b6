"""Runs the estimators beside scikit-learn's, on one thread each, for speed and for accuracy.

Times are of fitting a table, then transforming or scoring it. Each figure is a median over several tables.
"""

import time
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy import signal, stats
from sklearn.base import is_classifier
from sklearn.datasets import load_breast_cancer, load_digits, load_wine
from sklearn.decomposition import FastICA
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.mixture import GaussianMixture
from sklearn.model_selection import RepeatedStratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import QuantileTransformer
from threadpoolctl import threadpool_limits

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
    size = sources.shape[1]
    x = sources @ rng.normal(size=(size, size))

    def score(fitted: Any) -> float:
        explained = (np.corrcoef(fitted.transform(x).T, sources.T)[:size, size:] ** 2).max(axis=0).mean()
        return float(10 * np.log10(explained / (1 - explained)))

    return x, score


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


def compare(
    name: str, make: Callable[[np.random.Generator], Job], tables: int, kinds: tuple[Any, Any]
) -> None:
    results = []
    for seed in range(tables):
        x, score = make(np.random.default_rng(seed))
        for kind in kinds:
            estimator, start = kind(), time.process_time()
            fit_and_apply(estimator, x)
            results.append([1e3 * (time.process_time() - start), score(estimator)])
    (ms, ours), (peer_ms, peers) = np.median(np.reshape(results, (tables, 2, 2)), axis=0)
    print(
        f"| {name} | {ms:.1f} | {peer_ms:.1f} | {peer_ms / ms:.1f} | {ours:.3g} | {peers:.3g} |", flush=True
    )


def main() -> None:
    warnings.simplefilter("ignore")
    threadpool_limits(1)
    print("| Table | ms | The peer's | Ratio | Score | The peer's |\n|---|---|---|---|---|---|")
    for rows, tables in ((50, 31), (2000, 31), (20_000, 9), (1_000_000, 3)):
        compare(f"{rows:,} x 6", partial(marginals, rows), tables, (MarginalGaussianizer, QUANTILES))
    for law, size, tables in (
        ("laplace", (50, 2), 31),
        ("exponential", (2000, 4), 31),
        ("uniform", (20_000, 32), 3),
        ("laplace", (1_000_000, 8), 3),
    ):
        compare(f"{size[0]:,} x {size[1]}, {law}", partial(drawn, law, size), tables, (ICA, FAST_ICA))
    compare("FastICA's example", partial(peers_example, False), 31, (ICA, FAST_ICA))
    compare("The same, each source shuffled", partial(peers_example, True), 31, (ICA, FAST_ICA))
    for rows, tables in ((200, 31), (200_000, 3)):
        compare(f"{rows:,} x 6, density", partial(likelihood, rows), tables, (JointDensity, MIXTURE))
        compare(
            f"{rows:,} x 5, classes",
            partial(accuracy, rows),
            tables,
            (DensityClassifier, QuadraticDiscriminantAnalysis),
        )

    print("\nCross-validated accuracy of marginals, 10 components and logistic regression: ours, the peers'")
    folds = RepeatedStratifiedKFold(n_repeats=3, random_state=0)
    for load in (load_wine, load_breast_cancer, load_digits):
        pipelines = (
            make_pipeline(a(), b(10), LogisticRegression())
            for a, b in ((MarginalGaussianizer, ICA), (QUANTILES, FAST_ICA))
        )
        print(
            load.__name__,
            *(f"{cross_val_score(p, *load(return_X_y=True), cv=folds).mean():.3f}" for p in pipelines),
        )


if __name__ == "__main__":
    main()
