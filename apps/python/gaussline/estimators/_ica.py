import warnings
from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from gaussline._core import TableIca
from gaussline.estimators._tables import unmasked

_FLOATS = [np.float64, np.float32]


class ICA(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """Independent components, uncorrelated and of unit variance. It stands in for FastICA.

    Each component's shape is learned, so there is no contrast to choose.

    Parameters
    ----------
    n_components : int or None
        Separates only so many of the strongest principal components. None takes them all.
    random_state : int, RandomState or None
        For the starting rotation and the sample of rows. None gives the same result each time.

    Attributes
    ----------
    components_, mixing_, mean_ : arrays
        Sources are (X - mean_) @ components_.T, strongest first, and X is sources @ mixing_.T + mean_.
    rank_ : int
        How many components the rows hold. The rest are zeros.
    n_iter_ : int
        The iterations that the last fit took. If they ran out, it gave a ConvergenceWarning.
    """

    def __init__(
        self, n_components: int | None = None, *, random_state: int | np.random.RandomState | None = None
    ) -> None:
        self.n_components = n_components
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Learns from all of X."""
        return self._learn(X, afresh=True)

    def partial_fit(self, X: ArrayLike, y: object = None) -> Self:
        """Adds these rows to all those seen so far. The components keep their places and signs."""
        return self._learn(X, afresh=not hasattr(self, "components_"))

    def transform(self, X: ArrayLike) -> NDArray[Any]:
        check_is_fitted(self, "components_")
        rows = validate_data(self, unmasked(X), reset=False, dtype=_FLOATS)
        return ((rows - self.mean_) @ self.components_.T).astype(rows.dtype, copy=False)

    def inverse_transform(self, X: ArrayLike) -> NDArray[Any]:
        check_is_fitted(self, "components_")
        sources = check_array(unmasked(X), dtype=_FLOATS)
        return (sources @ self.mixing_.T + self.mean_).astype(sources.dtype, copy=False)

    def _start(self, features: int) -> TableIca:
        components = features if self.n_components is None else self.n_components
        if not isinstance(components, Integral) or not 1 <= components <= features:
            raise ValueError(
                f"n_components must be None or from 1 to n_features={features}, not {components!r}"
            )
        seed = 0 if self.random_state is None else check_random_state(self.random_state).randint(2**31 - 1)
        return TableIca(features, int(components), seed)

    def _learn(self, X: ArrayLike, afresh: bool) -> Self:
        rows = validate_data(self, unmasked(X), reset=afresh, dtype=_FLOATS)
        self._fit: TableIca = (self._start(rows.shape[1]) if afresh else self._fit).with_rows(rows)
        self.components_ = self._fit.unmixing()
        self.mixing_ = self._fit.mixing()
        self.mean_ = self._fit.mean()
        self.rank_ = self._fit.rank()
        self.n_iter_ = self._fit.iterations()
        if not self._fit.converged():
            warnings.warn(
                f"ICA did not converge in {self.n_iter_} iterations, so some components may be mixtures. "
                "More rows or a smaller n_components may help, unless several sources are Gaussian.",
                ConvergenceWarning,
                stacklevel=3,
            )
        return self

    @property
    def _n_features_out(self) -> int:
        return len(self.components_)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags
