"""Streaming Gaussianization, whitening, source separation and Price analysis, on arrays with a row a frame.

The estimators in scikit-learn's style are in `gaussline.estimators`.
"""

from gaussline._core import (
    WHOLE_STREAM,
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
