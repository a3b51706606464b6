"""The joint density and the classifier, as stages and as estimators."""

import io
import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
from signals import mixture

import gaussline
from gaussline.estimators import DensityClassifier, JointDensity

TRUTH = stats.multivariate_normal([1e10, 0], [[1, 0.8], [0.8, 1]])
APART = np.array([0, 1])


def two_classes(rows, seed=0):
    """The second is shifted by APART, and is a quarter of the rows. Also gives its true posterior."""
    classes = (np.arange(rows) % 4 == 0).astype(int)
    x = TRUTH.rvs(rows, random_state=seed) + np.outer(classes, APART)
    return x, classes, 1 / (1 + 3 * TRUTH.pdf(x) / TRUTH.pdf(x - APART))


def test_the_scores_are_the_commands(command):
    x = mixture()[1]
    table = pd.read_csv(io.BytesIO(command("score", x, "--blame", "-o", "-", "--output-format", "csv")))
    expected = table.filter(regex="log_density|p_value|blame_").to_numpy(np.float32)
    assert_array_equal(gaussline.Density(3).process_with_blame(x), expected)


def test_a_fitted_density():
    x = TRUTH.rvs(20_000, random_state=0)
    density = gaussline.Density(2)
    density.fit(x)
    with pytest.raises(ValueError):
        density.fit(x[:5] * 0)
    density = pickle.loads(pickle.dumps(density))
    assert abs(density.process(x)[:, 0] - TRUTH.logpdf(x)).mean() < 0.1
    assert_allclose(np.cov(density.forward(x).T), np.eye(2), atol=0.03)
    assert_allclose(density.inverse(density.forward(x)), x, rtol=0, atol=1e-3)
    drawn = density.draw(20_000, seed=1)
    assert_allclose(drawn.mean(axis=0), TRUTH.mean, rtol=0, atol=0.05)
    assert_allclose(np.cov(drawn.T), TRUTH.cov, atol=0.05)


def test_each_tap_has_its_columns():
    density = gaussline.Density(2, taps=2)
    with pytest.raises(RuntimeError):
        density.draw(1)
    density.process(TRUTH.rvs(2000, random_state=0))
    assert_allclose(density.draw(1000).mean(axis=0), np.tile(TRUTH.mean, 2), rtol=0, atol=0.3)


def test_a_classifier_learns_labels_as_they_come():
    x, classes, posterior = two_classes(8000)
    classifier = gaussline.Classifier(2)
    assert classifier.process(x).shape == (8000, 0)
    for k, label in enumerate(["idle", "busy"]):
        classifier.learn(x[classes == k], label)
        classifier = pickle.loads(pickle.dumps(classifier))
    classifier.freeze()
    assert classifier.config["labels"] == ["idle", "busy"]
    assert [each.frames for each in classifier.status().classes] == [6000, 2000]
    assert abs(classifier.process(x)[:, 1] - posterior).mean() < 0.03
    with pytest.raises(RuntimeError):
        classifier.learn(x, "idle")
    for bad in (classes[1:], classes - 1, classes + 0.5, classes + 1):
        with pytest.raises(ValueError):
            classifier.fit(x, bad)


@pytest.mark.parametrize("parts", [1, 5])
def test_the_density_estimator_on_sorted_rows(parts):
    x, fresh = TRUTH.rvs(100_000, random_state=0), TRUTH.rvs(5000, random_state=1)
    density = JointDensity()
    for part in np.split(x[x[:, 1].argsort()], parts):
        density.partial_fit(part)
    assert density.score(fresh) == pytest.approx(TRUTH.logpdf(fresh).mean(), abs=0.02)
    assert stats.kstest(density.p_values(fresh), "uniform")[0] < 0.03
    assert_allclose(np.cov(density.sample(20_000, random_state=0).T), TRUTH.cov, atol=0.05)
    with pytest.raises(ValueError, match="32 rows"):
        JointDensity().fit(x[:10]).p_values(x)


@pytest.mark.parametrize("settings", [{"layers": 8}, {"components": 8}])
def test_refined_densities_fit_a_ring(settings):
    rng = np.random.default_rng(0)
    ring = np.exp(2j * np.pi * rng.random((3000, 1))).view(float) + 0.1 * rng.normal(size=(3000, 2))
    plain, refined = (JointDensity(**s).fit(ring[:2000]).score(ring[2000:]) for s in ({}, settings))
    assert refined > plain + 0.3


def test_the_classifier_estimator_on_sorted_rows():
    x, classes, _ = two_classes(20_000)
    fresh, _, posterior = two_classes(2000, seed=1)
    names, order = np.array(["idle", "run"])[classes], np.lexsort([x[:, 1], classes])
    in_parts = DensityClassifier()
    for part in np.split(order, 4):
        in_parts.partial_fit(x[part], names[part])
        assert in_parts.predict(fresh[1:2]) == ["idle"] or len(in_parts.classes_) == 2
    for fitted in (in_parts, DensityClassifier().fit(x[order], names[order])):
        assert abs(fitted.predict_proba(fresh)[:, 1] - posterior).mean() < 0.02


def test_a_class_of_one_row_takes_part():
    x = np.r_[np.random.default_rng(0).normal(size=(50, 2)), [[9, 9]]]
    assert_array_equal(DensityClassifier().fit(x, [0] * 50 + [1]).predict([[0, 0], [9, 9.1]]), [0, 1])
