// Really runs a device, to check a prediction. Link gaussline::stream, which brings liquid-dsp.
//
// Cost: O(lags + taps^2) a sample. The spectra are Welch's, at the resolution of a prediction with the same
// lags.
#pragma once

#include <cstddef>
#include <functional>

#include "gaussline/devices.hpp"
#include "gaussline/frames.hpp"
#include "gaussline/signal_model.hpp"

namespace gaussline {

/// Hands a whole recording to its argument, a block at a time: one channel, or I and Q. It is called twice,
/// since the distortion is known only once the gain is.
using Replay = std::function<void(const std::function<void(InputView)>&)>;

/// Outputs that depend on a missing sample are left out. Throws std::domain_error if that leaves none, and
/// otherwise as a SignalModel does.
[[nodiscard]] Response measure(const Device& device, std::size_t lags, const Replay& replay);
[[nodiscard]] Response measure(const Device& device, std::size_t lags, InputView recording);

/// The rms difference in dB, over the frequencies at which `measured` is within `range_db` of its peak.
[[nodiscard]] double spectrum_error_db(const Spectrum& predicted, const Spectrum& measured,
                                       double range_db = 40);

}  // namespace gaussline
