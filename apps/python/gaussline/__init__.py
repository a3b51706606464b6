"""Streaming Gaussianization, whitening, separation, densities and Price analysis. Arrays have a row a frame.

The estimators in scikit-learn's style are in `gaussline.estimators`.
"""

from gaussline._core import (
    WHOLE_STREAM,
    Classifier,
    Density,
    Device,
    Gaussianizer,
    Marginal,
    PriceAnalyser,
    PriceSnapshot,
    SensorCurve,
    Separator,
    SignalModel,
    SourceDistribution,
    Spectrum,
    StateError,
    Whitener,
    __version__,
)

__all__ = [
    "WHOLE_STREAM",
    "Classifier",
    "Density",
    "Device",
    "Gaussianizer",
    "Marginal",
    "PriceAnalyser",
    "PriceSnapshot",
    "SensorCurve",
    "Separator",
    "SignalModel",
    "SourceDistribution",
    "Spectrum",
    "StateError",
    "Whitener",
    "__version__",
]
