"""What the stages report. The fields are those of the C++ structs of the same names."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from numpy.typing import NDArray

if TYPE_CHECKING:
    from gaussline._core import Spectrum


@dataclass(frozen=True)
class StreamCounts:
    """What the stream has brought since construction or `reset`."""

    frames: int
    missing_samples: int
    spikes: int
    flat_samples: int
    recoveries: int


@dataclass(frozen=True)
class GaussianizerStatus:
    counts: StreamCounts
    frozen: bool
    kernel_sizes: NDArray[Any]


@dataclass(frozen=True)
class WhitenerStatus:
    counts: StreamCounts
    frozen: bool
    rank: int


@dataclass(frozen=True)
class OutputStatus:
    """Trust an output when it is `separated`. A complex one's skew and kurtosis are those of its I.

    `dependence` is NaN until it has been measured, and for a lone output. While an output is `lost` it no
    longer has its source's pattern, and removing it removes nothing.
    """

    active: bool
    silent: bool
    separated: bool
    power_share: float
    skew: float
    excess_kurtosis: float
    dependence: float
    lost: bool = False


@dataclass(frozen=True)
class SeparatorStatus:
    counts: StreamCounts
    frozen: bool
    locked: bool
    separated: bool
    rank: int
    dependence: float
    relocks: int
    outputs: tuple[OutputStatus, ...]


@dataclass(frozen=True)
class DensityStatus:
    counts: StreamCounts
    frozen: bool
    ready: bool
    anomalies: int
    shifts: int
    layers: int
    components: int


@dataclass(frozen=True)
class ClassStatus:
    frames: int
    prior: float


@dataclass(frozen=True)
class ClassifierStatus:
    counts: StreamCounts
    frozen: bool
    ready: bool
    classes: tuple[ClassStatus, ...]


@dataclass(frozen=True)
class PriceStatus:
    counts: StreamCounts
    frozen: bool


@dataclass(frozen=True)
class OutputLevels:
    """A device's output as mean + a linear function of the input + distortion."""

    mean: float
    power: float
    gain: float
    phase_deg: float
    distortion_power: float
    sdr_db: float


@dataclass(frozen=True)
class Prediction:
    """The series are for lags from 0. The autocorrelation is not normalised, and is complex for IQ."""

    levels: OutputLevels
    autocorrelation: NDArray[Any]
    spectrum: Spectrum
    distortion_spectrum: Spectrum
    sensitivity: NDArray[Any]


@dataclass(frozen=True)
class CrossPrediction:
    """Element `lags + k` is for a(t) and b(t + k)."""

    rho: NDArray[Any]
    correlation: NDArray[Any]
    sensitivity: NDArray[Any]


@dataclass(frozen=True)
class TapSensitivity:
    mean: float
    power: float


@dataclass(frozen=True)
class InputCorrelation:
    rho: NDArray[Any]
    correlation: NDArray[Any]
