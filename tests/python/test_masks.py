"""A masked entry is a missing sample, whatever it hides."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from signals import STAGES, mixture, radio_mixture

import gaussline
from gaussline.estimators import ICA, DensityClassifier, JointDensity, MarginalGaussianizer


def with_gaps(x, missing=np.nan):
    """The same gaps as a mask over a fill value, and as NaN."""
    mask = np.random.default_rng(1).random(x.shape) < 0.05
    return np.ma.array(np.where(mask, -9999, x), mask=mask), np.where(mask, missing, x)


@pytest.mark.parametrize("make", STAGES.values(), ids=STAGES)
@pytest.mark.parametrize("dtype", [np.float32, np.float64, np.int16])
def test_stages(make, dtype):
    masked, gapped = with_gaps((100 * mixture(2000)[1]).astype(dtype))
    stage = make()
    assert_array_equal(stage.process(masked), make().process(gapped), strict=True)
    assert stage.status().counts.missing_samples == masked.mask.sum()
    assert masked.data.min() == -9999


def test_a_complex_entry_loses_both_parts():
    masked, gapped = with_gaps(radio_mixture(2000)[1], complex(np.nan, np.nan))
    got, expected = (gaussline.Separator(2, complex=True).process(x) for x in (masked, gapped))
    assert_array_equal(got, expected, strict=True)


def test_fits_filters_and_functions():
    def results(x):
        density, classifier, gaussianizer = (
            gaussline.Density(3),
            gaussline.Classifier(3),
            STAGES["gaussianizer"](),
        )
        density.fit(x)
        classifier.learn(x, "idle")
        gaussianizer.process(x)
        return (
            np.frombuffer(density.save() + classifier.save(), np.uint8),
            gaussianizer.marginal().cdf(x),
            gaussline.Filter(3, lowpass_hz=1000).process(x),
        )

    for got, expected in zip(*map(results, with_gaps(mixture(2000)[1])), strict=True):
        assert_array_equal(got, expected, strict=True)
    assert_array_equal(gaussline.Filter().process(np.ma.array([1, 2, 3])), [1, 2, 3])


def test_estimators():
    masked, gapped = with_gaps(mixture(2000)[1])
    labels = np.arange(2000) % 2
    for kind, method in (
        (MarginalGaussianizer, "transform"),
        (MarginalGaussianizer, "inverse_transform"),
        (JointDensity, "score_samples"),
        (DensityClassifier, "predict_proba"),
    ):
        assert_array_equal(*(getattr(kind().fit(x, labels), method)(x) for x in (masked, gapped)))
    ica = ICA().fit(np.ma.array(mixture()[1], mask=False))
    for call in (ica.transform, ica.inverse_transform, ica.partial_fit, ica.fit):
        with pytest.raises(ValueError, match="NaN"):
            call(masked)
    with pytest.raises(ValueError, match="masked"):
        DensityClassifier().fit(gapped, np.ma.masked_equal(labels, 1))
