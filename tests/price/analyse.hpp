#pragma once

#include <gmock/gmock.h>

#include <vector>

#include "gaussline/price.hpp"

namespace gaussline::test {

inline PriceSnapshot snapshot_of(const std::vector<float>& samples, const PriceConfig& config) {
  PriceAnalyser analyser(config);
  EXPECT_TRUE(analyser.process(interleaved(samples, config.channels)));
  analyser.freeze();
  return analyser.snapshot();
}

/// Of the whole of one signal.
inline SignalModel model_of(const std::vector<float>& samples, PriceConfig config = {}) {
  config.window_frames = kWholeStream;
  config.channels = config.complex ? 2 : 1;
  return snapshot_of(samples, config).model();
}

inline double decibels(double ratio) { return 10 * std::log10(ratio); }

}  // namespace gaussline::test
