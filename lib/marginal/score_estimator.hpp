// The score function psi = -f'/f of a signal at about unit variance, from a Parzen estimate that forgets.
//
// A raw Parzen score is noisy, so only a share c of what it adds to the Gaussian score is kept:
//
//   psi(z) = z / E z^2 + c r(z),   c = E r' / E r^2,   r = the raw score less its constant and linear parts
//
// That c is the least-squares choice. It is measured on samples that the estimate had not seen, so it goes
// to 1 for a clear shape and to 0 for a Gaussian.
#pragma once

#include <cstddef>

#include "kernels/kernels.hpp"
#include "marginal/score_table.hpp"
#include "state/archive.hpp"

namespace gaussline {

class ScoreEstimator {
 public:
  /// Starts with the Gaussian score.
  ScoreEstimator() noexcept;
  /// Keeps to the score of a known source, tallied on `unit_grid()`.
  explicit ScoreEstimator(const BinValues& counts) noexcept;

  /// psi = score(x * inverse_level), and learns from those samples. They are worth `novelty` times as
  /// many independent ones: 0 if it has seen them before.
  void score(const float* x, float inverse_level, float* psi, std::size_t count, float novelty) noexcept;

  /// The mean of -log f over those samples, before it learns from them. Use this or `score`, not both.
  double surprise(const float* x, float inverse_level, std::size_t count) noexcept;

  /// A white signal gets a narrower kernel.
  void set_white(bool white) noexcept { white_ = white; }

  /// E psi': 1 for a unit Gaussian, and more for any other shape.
  [[nodiscard]] float information() const noexcept { return table_.information; }

  /// The part of that which a Gaussian lacks, at unit variance.
  [[nodiscard]] float clarity() const noexcept { return clarity_; }

  void serialize(Archive& archive);

 private:
  void test_on(const BinValues& counts) noexcept;
  void refresh() noexcept;
  void fit() noexcept;

  bool known_ = false;
  bool white_ = false;
  ScoreTable table_;
  std::size_t refresh_after_ = 1;
  /// r at the bins' middles, and running sums of 1, r' and r^2 over the samples that came after.
  BinValues residual_{};
  float clarity_ = 0;
  float tested_ = 0;
  float slope_sum_ = 0;
  float square_sum_ = 0;
};

/// The counts of x * inverse_level on `unit_grid()`.
BinValues unit_histogram(const float* x, float inverse_level, std::size_t count) noexcept;

/// -log f in each bin, for the Parzen estimate of samples that were tallied on `unit_grid()`.
BinValues unit_surprise(const BinValues& counts) noexcept;
/// The differential entropy, in nats, of samples that were tallied on `unit_grid()`.
double unit_entropy(const BinValues& counts) noexcept;

/// z and du/dz at the middles of the bins of `unit_grid()`.
struct UnitAxis {
  BinValues z{};
  BinValues z_squared{};
  BinValues rate{};
};

const UnitAxis& unit_axis() noexcept;

/// The Parzen estimate on that grid, for counts that are worth this many independent samples.
BinValues smooth_density(const BinValues& counts, float samples, bool white = false) noexcept;

/// d log f / du at an inner bin.
inline float log_slope(const BinValues& f, std::size_t b) noexcept {
  return 2 * unit_grid().gain * (f[b + 1] - f[b - 1]) / (f[b - 1] + 2 * f[b] + f[b + 1]);
}

}  // namespace gaussline
