// Takes chosen outputs out of the channels: x - A_r B_r (x - mean), where r are the outputs removed.
//
// The part that is taken out is worked out from mended frames, so a fault in one channel stays in that
// channel. A spike or a stuck sample is passed on there, and a missing one is written as its estimate.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/matrix.hpp"
#include "kernels/products.hpp"
#include "separation/path/linear_map.hpp"
#include "separation/removal/mender.hpp"
#include "separation/removal/mixture.hpp"
#include "state/archive.hpp"

namespace gaussline {

class Remover {
 public:
  Remover(std::size_t outputs, std::size_t channels);

  /// Forgets the stream, and keeps the choice.
  void reset() noexcept { mender_.reset(); }

  /// I and Q go together if `complex`. Returns whether that is a change.
  bool choose(std::span<const std::size_t> outputs, bool complex) noexcept;

  /// A flag for each output.
  [[nodiscard]] const std::vector<std::uint8_t>& chosen() const noexcept { return removed_; }

  /// Fades `map` to the part that is to be taken out, which is that of the chosen outputs for which
  /// `trusted(output)`.
  void aim(const Mixture& mixture, auto trusted, LinearMap& map, std::size_t fade_frames) noexcept {
    removed_patterns_.fill([&](std::size_t c, std::size_t i) {
      return removed_[i] != 0 && trusted(i) ? mixture.patterns[i][c] : 0;
    });
    multiply(projection_, removed_patterns_, mixture.filters);
    map.fade_to(projection_, mixture.mean, fade_frames);
  }
  /// Gives the mender the mixture, which costs more than a hop of frames when there are many channels.
  void expect(const Mixture& mixture) noexcept { mender_.expect(mixture); }

  /// The mended frames alone, which hold until the next call.
  Rows<const float> mend(Rows<const float> x, std::size_t frames) noexcept {
    mender_.mend(x, frames, mended_);
    return mended_;
  }
  /// Replaces `part`, which the map made of the mended frames, with `x` less it. Returns how many samples
  /// were missing.
  [[nodiscard]] std::uint64_t take_out(Rows<const float> x, const OutputView& part) const noexcept;

  void serialize(Archive& kept, Archive* scratch) {
    kept(removed_);
    if (scratch != nullptr) (*scratch)(mender_);
  }

 private:
  std::vector<std::uint8_t> removed_;
  Mender mender_;
  // Scratch.
  Matrix<float> removed_patterns_;
  Matrix<float> projection_;
  Matrix<float> mended_;
};

}  // namespace gaussline
