"""Streaming Gaussianization, whitening, separation, densities and Price analysis. Arrays have a row a frame.

The estimators in scikit-learn's style are in `gaussline.estimators`.
"""

from gaussline._core import (
    WHOLE_STREAM,
    Classifier,
    Density,
    Device,
    Filter,
    Gaussianizer,
    Marginal,
    PriceAnalyser,
    PriceSnapshot,
    RecordingSeparator,
    SensorCurve,
    Separator,
    SignalModel,
    SourceDistribution,
    Spectrum,
    Stage,
    StateError,
    Whitener,
    __version__,
)

__all__ = [
    "WHOLE_STREAM",
    "Classifier",
    "Density",
    "Device",
    "Filter",
    "Gaussianizer",
    "Marginal",
    "PriceAnalyser",
    "PriceSnapshot",
    "RecordingSeparator",
    "SensorCurve",
    "Separator",
    "SignalModel",
    "SourceDistribution",
    "Spectrum",
    "Stage",
    "StateError",
    "Whitener",
    "__version__",
]
