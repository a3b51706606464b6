// What the readers refuse to go beyond. docs/formats.md lists the same figures.
#pragma once

#include <cstddef>

#include "gaussline/stage.hpp"

namespace gaussline::io {

inline constexpr std::size_t kMebibyte = std::size_t{1} << 20;

inline constexpr std::size_t kMaxLineBytes = kMebibyte;
inline constexpr std::size_t kMaxTableColumns = 4 * kMaxChannels;
inline constexpr std::size_t kMaxWavHeaderBytes = 16 * kMebibyte;
inline constexpr std::size_t kMaxSigmfMetaBytes = 64 * kMebibyte;
inline constexpr std::size_t kMaxEdfRecordBytes = 64 * kMebibyte;
/// Channels x the samples of the fastest one: a record's size once its rates are made equal.
inline constexpr std::size_t kMaxEdfRecordSamples = std::size_t{1} << 25;
/// Channels x the highest rate over the lowest. All must wait for the slowest one's resampler.
inline constexpr std::size_t kMaxEdfRateSpread = std::size_t{1} << 21;
inline constexpr double kMaxEdfGapSeconds = 24 * 3600;
inline constexpr double kMinRateHz = 1e-9;
inline constexpr double kMaxRateHz = 1e15;

constexpr bool is_usable_rate(double rate_hz) { return rate_hz >= kMinRateHz && rate_hz <= kMaxRateHz; }

}  // namespace gaussline::io
