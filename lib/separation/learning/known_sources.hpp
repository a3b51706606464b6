// Decides which output is which known source, and which way up, by the likelihood of the outputs' histograms.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

#include "ica/seating.hpp"
#include "marginal/parzen.hpp"
#include "marginal/score_estimator.hpp"

namespace gaussline {

class KnownSources {
 public:
  /// A histogram on `unit_grid()` for each output, or none.
  explicit KnownSources(std::span<const BinValues> known)
      : counts_(known.size()), likeness_(known.size(), known.size()), seating_(known.size(), false) {
    for (const BinValues& counts : known) surprises_.push_back(unit_surprise(counts));
  }

  [[nodiscard]] bool empty() const noexcept { return surprises_.empty(); }
  void restart() noexcept { std::ranges::fill(counts_, BinValues{}); }

  /// The outputs have unit power.
  void add(const Matrix<float>& outputs) noexcept {
    for (std::size_t i = 0; i < counts_.size(); ++i) {
      const BinValues added = unit_histogram(outputs[i], 1, outputs.columns());
      std::ranges::transform(counts_[i], added, counts_[i].begin(), std::plus());
    }
  }

  /// For `Unmixing::rearrange`.
  const Matrix<double>& seat() noexcept {
    for (std::size_t i = 0; i < counts_.size(); ++i) {
      BinValues mirrored = counts_[i];
      std::ranges::reverse(mirrored);
      const double entropy = unit_entropy(counts_[i]);
      for (std::size_t source = 0; source < surprises_.size(); ++source) {
        const double upright = cross_entropy(source, counts_[i]) - kKeepingBonus;
        const double inverted = cross_entropy(source, mirrored);
        const double ratio =
            std::exp(entropy - std::min(upright, inverted) + (source == i ? kKeepingBonus : 0));
        likeness_[source][i] = upright <= inverted ? ratio : -ratio;
      }
    }
    return seating_.arrange(likeness_);
  }

  void serialize(Archive& archive) { archive(counts_); }

 private:
  /// In nats. Where the distributions leave it open, an output keeps its place and sign.
  static constexpr double kKeepingBonus = 0.02;

  [[nodiscard]] double cross_entropy(std::size_t source, const BinValues& counts) const noexcept {
    return sum_over(counts, surprises_[source]) / std::max(total_of(counts), 1.0F);
  }

  /// -log f at each bin, for each source.
  std::vector<BinValues> surprises_;
  std::vector<BinValues> counts_;
  // Scratch.
  Matrix<double> likeness_;
  Seating seating_;
};

}  // namespace gaussline
