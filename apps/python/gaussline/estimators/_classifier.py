from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from gaussline._core import MIN_CLASS_FRAMES, Classifier
from gaussline.estimators._tables import WITH_GAPS, RowSample, unmasked


class DensityClassifier(ClassifierMixin, BaseEstimator):
    """Picks the likeliest class, from a joint density for each. It stands in for GaussianNB and QDA.

    A row with NaN in it is judged on the rest.

    Parameters
    ----------
    priors : sequence of float or None
        A weight for each class, in the order of `classes_`. None takes their shares of the rows.
    density : "gaussianized" or "product-kernel"
    layers, components : int
        As in JointDensity.
    """

    def __init__(
        self,
        *,
        priors: Sequence[float] | None = None,
        density: str = "gaussianized",
        layers: int = 0,
        components: int = 0,
    ) -> None:
        self.priors = priors
        self.density = density
        self.layers = layers
        self.components = components

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        return self._learn(X, y, afresh=True)

    def partial_fit(self, X: ArrayLike, y: ArrayLike, classes: ArrayLike | None = None) -> Self:
        """Adds these rows to all those seen so far. `classes` may name some that have no rows yet."""
        return self._learn(X, y, not hasattr(self, "classes_"), classes)

    def predict_proba(self, X: ArrayLike) -> NDArray[Any]:
        check_is_fitted(self, "classes_")
        rows = validate_data(self, unmasked(X), reset=False, **WITH_GAPS)
        if self._classifier.status().ready:
            weights = self._classifier.process(rows, out=np.empty((len(rows), len(self.classes_))))
        else:  # Only one class has been seen.
            weights = np.tile(self.class_count_, (len(rows), 1))
        return weights / weights.sum(axis=1, keepdims=True)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def _learn(self, X: ArrayLike, y: ArrayLike, afresh: bool, expected: ArrayLike | None = None) -> Self:
        if isinstance(y, np.ma.MaskedArray) and y.mask.any():
            raise ValueError("y has masked entries, and every row needs its label")
        rows, labels = validate_data(self, unmasked(X), y, reset=afresh, **WITH_GAPS)
        check_classification_targets(labels)
        known: dict[Any, RowSample] = {} if afresh else dict(zip(self.classes_, self._samples, strict=True))
        classes = np.unique(labels) if afresh else np.union1d(self.classes_, labels)
        if expected is not None:
            classes = np.union1d(classes, expected)
        members = [rows[labels == label] for label in classes]
        samples = [
            known.get(label, RowSample(rows[:0])).with_rows(new)
            for label, new in zip(classes, members, strict=True)
        ]
        counts = np.array([sample.seen for sample in samples])

        # A class with no rows takes no part, whatever its prior.
        priors = counts.clip(1).tolist() if self.priors is None else list(self.priors)
        names = [str(k) for k in range(len(classes))]
        classifier = Classifier(
            rows.shape[1],
            names,
            priors=priors,
            density=self.density,
            layers=self.layers,
            components=self.components,
        )
        if np.count_nonzero(counts) > 1:
            parts = [
                sample.to_fit(new, MIN_CLASS_FRAMES) for sample, new in zip(samples, members, strict=True)
            ]
            classifier.fit(np.concatenate(parts), np.repeat(range(len(parts)), [len(part) for part in parts]))
        self.classes_: NDArray[Any] = classes
        self.class_count_ = counts
        self._samples: list[RowSample] = samples
        self._classifier = classifier
        return self

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags
