// Whether the outputs that are now passing are separate sources. It measures them apart from the learning,
// frozen or not. An output is separated if all of these hold:
//
//   - There is another output.
//   - It shares little with any other: see measures.hpp.
//   - No rotation would do as well, as it would for two Gaussians with the same spectrum.
//   - It is not the sensors' noise, which is Gaussian, white and faint.
//
// The whole is separated if every output is, but for any that are such noise.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "separation/learning_window.hpp"
#include "separation/plan.hpp"
#include "separation/status/lap_counter.hpp"
#include "separation/status/measures.hpp"
#include "separation/unmixer.hpp"

namespace gaussline {

class Verdict {
 public:
  Verdict(const Plan& plan, Model model);
  void reset() noexcept;
  /// Forgets the verdicts, and how earlier matrices fared.
  void expect_another_stream() noexcept;
  /// For a new matrix.
  void forget() noexcept;
  /// For what may be another stream. The verdicts stand until it has been measured.
  void measure_afresh() noexcept;

  /// Call for each hop that is learned from.
  void count(const InputScreen& screen, std::size_t frames) noexcept { laps_.add(screen.samples(), frames); }
  /// Call as each hop ends. If true, screen it and `observe` it. A fast stream is looked at only now and
  /// then.
  bool wants_hop() noexcept;
  /// Returns whether the verdicts have been brought up to date.
  bool observe(const InputScreen& screen, std::size_t frames, const Unmixer& unmixer) noexcept;

  [[nodiscard]] bool separated() const noexcept { return whole_; }
  // These have an element for each output, and the same one for I and Q.
  [[nodiscard]] const std::vector<std::uint8_t>& outputs_separated() const noexcept { return separated_; }
  /// NaN until it has been measured.
  [[nodiscard]] const std::vector<float>& dependences() const noexcept { return dependences_; }

  void serialize(Archive& archive);

 private:
  /// The hops that the measures rest on.
  [[nodiscard]] float evidence_hops() const noexcept;
  void judge(const Unmixer& unmixer) noexcept;
  void weigh_signals(const Unmixer& unmixer) noexcept;
  /// The most that it shares with any other. NaN if there is none.
  [[nodiscard]] float dependence_of(std::size_t signal) const noexcept;
  /// How far chance takes the measure of a shape or a spectrum.
  [[nodiscard]] float chance() const noexcept;
  [[nodiscard]] bool gaussian(std::size_t signal) const noexcept;
  [[nodiscard]] bool alike(const Lags& a, const Lags& b) const noexcept;

  std::size_t parts_;
  std::size_t hops_between_looks_;
  LearningWindow window_;
  LapCounter laps_;
  OutputMeasures measures_;
  std::uint64_t looks_ = 0;
  /// The looks that a matrix must last before it is believed.
  std::uint64_t patience_ = 0;
  std::size_t resting_hops_ = 0;
  std::vector<std::uint8_t> separated_;
  std::vector<float> dependences_;
  bool whole_ = false;
  // Scratch.
  Matrix<float> outputs_;
  /// Each signal's share of the power at the input: 0 for a spare one.
  std::vector<double> shares_;
};

}  // namespace gaussline
