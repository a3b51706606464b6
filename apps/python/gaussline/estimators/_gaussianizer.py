from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import ndtr, ndtri
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from gaussline._core import TableMap
from gaussline.estimators._tables import WITH_GAPS, unmasked


class MarginalGaussianizer(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Makes each feature N(0, 1), or uniform, by a smooth rising map. It stands in for QuantileTransformer.

    Tied values get the middle of their ranks, values beyond those seen are not clipped, and NaN stays NaN.
    `inverse_transform` stays within the range seen.

    Parameters
    ----------
    output_distribution : "normal" or "uniform"
    """

    def __init__(self, *, output_distribution: str = "normal") -> None:
        self.output_distribution = output_distribution

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Learns from all of X. The order of the rows makes no difference."""
        return self._learn(X, afresh=True)

    def partial_fit(self, X: ArrayLike, y: object = None) -> Self:
        """Adds these rows to all those seen so far."""
        return self._learn(X, afresh=not hasattr(self, "map_"))

    def transform(self, X: ArrayLike) -> NDArray[Any]:
        check_is_fitted(self, "map_")
        normal = self.map_.forward(validate_data(self, unmasked(X), reset=False, **WITH_GAPS))
        return ndtr(normal, out=normal) if self._uniform() else normal

    def inverse_transform(self, X: ArrayLike) -> NDArray[Any]:
        check_is_fitted(self, "map_")
        rows = check_array(unmasked(X), **WITH_GAPS)
        return self.map_.inverse(ndtri(rows.clip(0, 1)) if self._uniform() else rows)

    def _uniform(self) -> bool:
        if self.output_distribution not in ("normal", "uniform"):
            raise ValueError(
                f"output_distribution must be 'normal' or 'uniform', not {self.output_distribution!r}"
            )
        return self.output_distribution == "uniform"

    def _learn(self, X: ArrayLike, afresh: bool) -> Self:
        self._uniform()
        columns = np.array(validate_data(self, unmasked(X), reset=afresh, **WITH_GAPS), order="F")
        columns.sort(axis=0)  # Only for speed: the library would sort them, but NumPy's sort is vectorised.
        before: TableMap = TableMap(columns.shape[1]) if afresh else self.map_
        self.map_: TableMap = before.with_rows(columns)
        return self

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags
