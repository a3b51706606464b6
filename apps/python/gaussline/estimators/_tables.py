"""What the estimators share."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

# For scikit-learn's checks on X, where NaN is a missing value.
WITH_GAPS: dict[str, Any] = {"dtype": [np.float64, np.float32], "ensure_all_finite": "allow-nan"}

_MOST_ROWS = 65536


def unmasked(X: ArrayLike) -> ArrayLike:
    """With NaN for any masked entries. scikit-learn's checks would drop the mask and keep what it hides."""
    if isinstance(X, np.ma.MaskedArray) and X.mask.any():
        return np.where(X.mask, np.nan, X.data)
    return X


@dataclass(frozen=True)
class RowSample:
    """An even random sample of all the rows seen, from which a model can be fitted again."""

    rows: NDArray[Any]
    seen: int = 0

    def with_rows(self, new: NDArray[Any]) -> "RowSample":
        total = self.seen + len(new)
        if total <= _MOST_ROWS:
            return RowSample(np.concatenate([self.rows, new]), total)
        rng = np.random.default_rng(total)
        places = rng.choice(total, _MOST_ROWS, replace=False)
        fresh = new[places[places >= self.seen] - self.seen]
        old = rng.choice(self.rows, _MOST_ROWS - len(fresh), replace=False)
        return RowSample(np.concatenate([old, fresh]), total)

    def to_fit(self, newest: NDArray[Any], fewest: int) -> NDArray[Any]:
        """The newest rows if they are all that there have been, or else the sample. Too few are repeated."""
        rows = newest if len(newest) == self.seen else self.rows
        return np.tile(rows, (-(-fewest // len(rows)), 1)) if 0 < len(rows) < fewest else rows
