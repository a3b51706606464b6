// A known complex mixture to try a separator on.
#pragma once

#include <array>
#include <atomic>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "gaussline/frames.hpp"

namespace gaussline {

/// Four transmitters on one frequency, at unit power and one sample a symbol, heard by a row of four antennas
/// half a wavelength apart. Unless it is stirred, each sample depends only on its frame's number.
class RadioScene {
 public:
  static constexpr std::array<std::string_view, 4> kNames = {"qpsk", "16-qam", "bpsk", "8-psk"};

  RadioScene();

  /// Fills both with the next frames, I then Q. It never allocates. False, with nothing done, unless both
  /// have 8 channels and are as long.
  bool render(OutputView transmitters, OutputView antennas) noexcept;
  /// Moves every transmitter about half way to its neighbour's bearing, from the next `render` on. The
  /// mixture stays as well conditioned as it was. Any thread may call it.
  void stir() noexcept { ++stirs_; }

 private:
  std::array<std::vector<std::complex<float>>, kNames.size()> constellations_;
  /// A row an antenna.
  std::array<std::array<std::complex<float>, kNames.size()>, kNames.size()> steering_{};
  std::uint64_t frame_ = 0;
  std::atomic<std::uint64_t> stirs_{0};
  std::uint64_t stirs_done_ = 0;
};

}  // namespace gaussline
