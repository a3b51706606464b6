// Describes the outputs for `status`: their moments, and what they still share.
//
// The tracker leaves no correlation at zero lag whatever the input, so dependence is measured as coherence
// at 16 frequencies, weighted by power. That also catches a source that reaches the channels with delays.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/matrix.hpp"
#include "separation/status/activity_monitor.hpp"
#include "separation/status/envelope_monitor.hpp"
#include "state/archive.hpp"

namespace gaussline {

class OutputMonitor {
 public:
  /// Only `sound` is judged by its loudness and activity too: the sources of biosignals swell together by
  /// nature.
  OutputMonitor(std::size_t outputs, bool sound, bool complex);

  void reset() noexcept;
  /// Forgets what the outputs shared, as they did before the matrix settled.
  void forget_pairs() noexcept;
  void observe(const Matrix<float>& y) noexcept;

  [[nodiscard]] std::uint64_t hops() const noexcept { return hops_; }
  /// It has been 30 dB under its usual power for a long while.
  [[nodiscard]] bool silent(std::size_t output) const noexcept;
  [[nodiscard]] double power(std::size_t output) const noexcept;
  [[nodiscard]] double skew(std::size_t output) const noexcept;
  [[nodiscard]] double excess_kurtosis(std::size_t output) const noexcept;
  /// The share of output i's power that a filtered copy of output j explains, beyond chance, or the
  /// like figure for its loudness or its activity if that is more.
  [[nodiscard]] double dependence(std::size_t i, std::size_t j) const noexcept;

  /// Both look Gaussian and their spectra are alike, so any rotation of the pair would do as well.
  [[nodiscard]] bool interchangeable(std::size_t i, std::size_t j) const noexcept;

  void serialize(Archive& kept, Archive* scratch);

 private:
  struct Output {
    /// Means of y, y^2, y^3 and y^4.
    std::array<double, 4> moments{};
    std::uint64_t quiet_hops = 0;
  };

  void add_activities(const Matrix<float>& y) noexcept;
  void add_spectra(const Matrix<float>& y, float share) noexcept;
  [[nodiscard]] const float* cross(std::size_t i, std::size_t j) const noexcept {
    return cross_spectra_[i * outputs_.size() + j];
  }

  bool sound_;
  /// A carrier's offset moves I and Q's activity, and two like offsets would move it together.
  bool complex_;
  std::vector<Output> outputs_;
  EnvelopeMonitor envelopes_;
  ActivityMonitor activities_;
  std::uint64_t hops_ = 0;
  float segments_ = 0;
  /// A row a pair: the real parts where i >= j, and the imaginary parts where i < j.
  Matrix<float> cross_spectra_;
  // Constant, and scratch.
  Matrix<float> waves_;
  Matrix<float> spectra_;
};

}  // namespace gaussline
