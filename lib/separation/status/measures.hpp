// What the verdict goes by: running means of measures of each hop that it is shown. Each measure is taken at
// the hop's own level, so that no burst can haunt it.
//
// The tracker leaves no correlation at zero lag whatever the input, so dependence takes two other measures:
//
//   coherence  The share of a signal's power that a filtered copy of the other explains, at 16 frequencies.
//              That shows a wrong matrix, delays and short echoes.
//   activity   Correlations between an even and an odd function of the two prediction errors. Those show one
//              source too many, bent or clipped sensors, and long echoes. Swelling together does not count.
//
// Cost: O(outputs^2) a frame shown.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "base/matrix.hpp"
#include "ica/predictor.hpp"
#include "state/archive.hpp"

namespace gaussline {

/// A signal is an output, or an I and Q pair.
class OutputMeasures {
 public:
  struct Signal {
    /// Over the last hundred hops or so, and no others.
    [[nodiscard]] float power() const noexcept { return energy / hops; }
    void serialize(Archive& archive) {
      archive(predictor, lags, skew, excess_kurtosis, swelling, last_error, energy, hops, newer_energy,
              newer_hops);
    }

    Predictor predictor;
    Lags lags{};
    /// Of the prediction error. The swelling is its change of level from hop to hop, as a log ratio.
    float skew = 0;
    float excess_kurtosis = 0;
    float swelling = 0;
    float last_error = 0;
    float energy = 0;
    float hops = 0;
    float newer_energy = 0;
    float newer_hops = 0;
  };

  OutputMeasures(std::size_t signals, bool complex, bool straightened);
  void reset() noexcept;

  /// The hop weighs `share` against all the earlier ones.
  void observe(const Matrix<float>& y, float share) noexcept;

  [[nodiscard]] const Signal& operator[](std::size_t signal) const noexcept { return signals_[signal]; }
  /// From 0 to 1, beyond what chance gives over this many hops.
  [[nodiscard]] float dependence(std::size_t signal, std::size_t other, float hops) const noexcept;

  void serialize(Archive& archive) { archive(signals_, cross_spectra_, sums_, squares_, weights_); }

 private:
  static constexpr std::size_t kBands = 16;

  [[nodiscard]] float power_of(Rows<const float> rows) const noexcept;
  /// Leaves the prediction error in `errors_`.
  void follow_signal(std::size_t signal, Rows<const float> y, float share) noexcept;
  void find_activity(std::size_t signal, float share) noexcept;
  void add_spectra(float share) noexcept;
  void add_activities(float share) noexcept;
  [[nodiscard]] float coherence(std::size_t signal, std::size_t other) const noexcept;
  [[nodiscard]] const float* cross(std::size_t i, std::size_t j) const noexcept {
    return cross_spectra_[i * spectra_.rows() + j];
  }

  std::size_t parts_;
  float activity_scale_;
  std::vector<Signal> signals_;
  /// A row a pair of outputs: the real parts where i >= j, and the imaginary parts where i < j.
  Matrix<float> cross_spectra_;
  /// Lower triangles, over each signal's even function and then each one's odd one: weighted means of the
  /// hops' correlations, and of their squares.
  Matrix<float> sums_;
  Matrix<float> squares_;
  /// The mean weight of each pair of signals.
  Matrix<float> weights_;
  // Constant, and scratch.
  Matrix<float> waves_;
  Matrix<float> spectra_;
  Matrix<float> features_;
  Matrix<float> products_;
  Matrix<float> work_;
  Matrix<float> errors_;
  /// From 0 to 1: a faint output holds only traces of the others, and has little weight.
  std::vector<float> hop_weights_;
};

}  // namespace gaussline
