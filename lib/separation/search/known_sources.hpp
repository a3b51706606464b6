// Decides which output is which known source, and which way up, by the likelihood of the outputs' histograms.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include "ica/matching.hpp"
#include "marginal/parzen.hpp"
#include "marginal/score_estimator.hpp"
#include "separation/plan.hpp"

namespace gaussline {

class KnownSources {
 public:
  explicit KnownSources(const Plan& plan)
      : likeness_(plan.known.size(), plan.known.size()),
        slots_(plan.known.size()),
        candidates_(plan.known.size()) {
    for (const BinValues& counts : plan.known) surprises_.push_back(unit_surprise(counts));
  }

  [[nodiscard]] bool empty() const noexcept { return surprises_.empty(); }

  /// In nats a frame: how much less likely the outputs are under the sources in their places than under their
  /// own histograms.
  [[nodiscard]] double misfit(const std::vector<BinValues>& outputs) const noexcept {
    double sum = 0;
    for (std::size_t i = 0; i < surprises_.size(); ++i)
      sum += cross_entropy(i, outputs[i]) - unit_entropy(outputs[i]);
    return sum;
  }

  /// A row a source and a column an output: the likelihood ratio a frame, negative if the output is upside
  /// down.
  const Matrix<double>& likeness(const std::vector<BinValues>& outputs) noexcept {
    for (std::size_t i = 0; i < outputs.size(); ++i) {
      BinValues mirrored = outputs[i];
      std::ranges::reverse(mirrored);
      const double entropy = unit_entropy(outputs[i]);
      for (std::size_t source = 0; source < surprises_.size(); ++source) {
        const double upright = cross_entropy(source, outputs[i]) - kKeepingBonus;
        const double inverted = cross_entropy(source, mirrored);
        const double ratio =
            std::exp(entropy - std::min(upright, inverted) + (source == i ? kKeepingBonus : 0));
        likeness_[source][i] = total_of(mirrored) == 0 ? 0 : upright <= inverted ? ratio : -ratio;
      }
    }
    return likeness_;
  }

  /// The misfit of the outputs last given to `likeness`, once they are in their best places.
  [[nodiscard]] double least_misfit() noexcept {
    match_greedily(likeness_, slots_, candidates_);
    double sum = 0;
    for (std::size_t k = 0; k < slots_.size(); ++k) {
      const double ratio = std::abs(likeness_[slots_[k]][candidates_[k]]);
      // With the bonuses given back, so that they cannot win a trial.
      if (ratio > 0) sum += 2 * kKeepingBonus - std::log(ratio);
    }
    return sum;
  }

 private:
  /// In nats. Where the distributions leave it open, an output keeps its place and sign.
  static constexpr double kKeepingBonus = 0.02;

  [[nodiscard]] double cross_entropy(std::size_t source, const BinValues& counts) const noexcept {
    return sum_over(counts, surprises_[source]) / std::max(total_of(counts), 1.0F);
  }

  /// -log f at each bin, for each source.
  std::vector<BinValues> surprises_;
  // Scratch.
  Matrix<double> likeness_;
  std::vector<std::size_t> slots_;
  std::vector<std::size_t> candidates_;
};

}  // namespace gaussline
