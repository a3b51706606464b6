// Replaces the samples of a frame that cannot be believed by their best linear estimate from the rest, which
// is what minimises x' Q x. A sample is not believed if it is missing, stuck, or a spike.
//
// A spike is a sample that alone takes x' Q x far past its recent peak, unless one source would do that as
// well.
//
// Cost: O(channels^2) a frame, and O(count^3) whenever the set of such samples changes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/matrix.hpp"
#include "separation/removal/mixture.hpp"
#include "separation/removal/precision.hpp"
#include "state/archive.hpp"

namespace gaussline {

class Mender {
 public:
  Mender(std::size_t outputs, std::size_t channels);

  /// Until it is given a mixture, every estimate is 0.
  void reset() noexcept;
  void expect(const Mixture& mixture) noexcept;

  /// From rows of channels to rows of channels.
  void mend(Rows<const float> in, std::size_t frames, Rows<float> out) noexcept;

  void serialize(Archive& archive);

 private:
  struct History {
    float last = 0;
    std::uint32_t repeats = 0;
  };

  /// Fills `frame_` and `doubted_`.
  void take_frame(Rows<const float> in, std::size_t t) noexcept;
  /// Estimates the doubted samples of `frame_` and returns x' Q x, leaving Q x in `pull_`.
  double estimate() noexcept;
  void factor() noexcept;
  /// Takes x' Q x, and returns it as it is without any spike.
  double mend_spike(double surprise) noexcept;
  [[nodiscard]] double most_from_one_source() const noexcept;

  Mixture mixture_;
  std::vector<History> histories_;
  double peak_ = 0;
  // Scratch.
  Precision precision_;
  /// Less the mean.
  Matrix<double> frame_;
  Matrix<double> pull_;
  std::vector<std::size_t> doubted_;
  /// The Cholesky factor of Q's rows and columns `factored_`.
  Matrix<double> factor_;
  std::vector<std::size_t> factored_;
  bool solvable_ = false;
  std::vector<double> estimates_;
};

}  // namespace gaussline
