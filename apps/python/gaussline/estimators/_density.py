from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, DensityMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from gaussline._core import MIN_DENSITY_FRAMES, Density
from gaussline.estimators._tables import WITH_GAPS, RowSample, unmasked


class JointDensity(DensityMixin, BaseEstimator):
    """The density of whole rows. It stands in for KernelDensity and GaussianMixture.

    A row with NaN in it is scored on the rest.

    Parameters
    ----------
    layers, components : int
        For data whose dependence is not that of a Gaussian: up to this many layers of Gaussianize-and-rotate,
        or a mixture of up to this many local models.

    Attributes
    ----------
    density_ : gaussline.Density
        The frozen stage, which also gives each feature's blame, and the map to N(0, I).
    """

    def __init__(self, *, layers: int = 0, components: int = 0) -> None:
        self.layers = layers
        self.components = components

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        return self._learn(X, afresh=True)

    def partial_fit(self, X: ArrayLike, y: object = None) -> Self:
        """Adds these rows to all those seen so far."""
        return self._learn(X, afresh=not hasattr(self, "density_"))

    def score_samples(self, X: ArrayLike) -> NDArray[Any]:
        """Each row's log-density, in nats."""
        return self._process(X)[:, 0]

    def score(self, X: ArrayLike, y: object = None) -> float:
        """The rows' mean log-density."""
        return float(self.score_samples(X).mean())

    def p_values(self, X: ArrayLike) -> NDArray[Any]:
        """For each row, the share of ordinary rows that are less likely still."""
        scores = self._process(X)
        if self._sample.seen < MIN_DENSITY_FRAMES:
            raise ValueError(f"p-values need a fit to at least {MIN_DENSITY_FRAMES} rows")
        return scores[:, 1]

    def sample(
        self, n_samples: int = 1, random_state: int | np.random.RandomState | None = None
    ) -> NDArray[Any]:
        check_is_fitted(self, "density_")
        return self.density_.draw(n_samples, check_random_state(random_state).randint(2**31 - 1))

    def _process(self, X: ArrayLike) -> NDArray[Any]:
        check_is_fitted(self, "density_")
        return self.density_.process(validate_data(self, unmasked(X), reset=False, **WITH_GAPS))

    def _learn(self, X: ArrayLike, afresh: bool) -> Self:
        rows = validate_data(self, unmasked(X), reset=afresh, **WITH_GAPS)
        rows = rows[~np.isnan(rows).all(axis=1)]
        sample: RowSample = (RowSample(rows[:0]) if afresh else self._sample).with_rows(rows)
        density = Density(rows.shape[1], time_ordered=False, layers=self.layers, components=self.components)
        density.fit(sample.to_fit(rows, MIN_DENSITY_FRAMES))
        self._sample: RowSample = sample
        self.density_ = density
        return self

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags
