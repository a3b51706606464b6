// The order, signs and phases that put new outputs in the places of old ones.
#pragma once

#include <cmath>
#include <cstddef>
#include <vector>

#include "base/matrix.hpp"
#include "ica/matching.hpp"

namespace gaussline {

/// Scratch: it holds nothing that outlasts one use, so it is not saved.
class Seating {
 public:
  Seating(std::size_t outputs, bool complex)
      : parts_(complex ? 2 : 1),
        sizes_(outputs / parts_, outputs / parts_),
        places_(outputs / parts_),
        signals_(outputs / parts_),
        moves_(outputs, outputs) {}

  /// `likeness[place][output]` is a correlation, with its sign, or in complex form. Returns the orthogonal T
  /// for which T y has each output in the place that it is most like. That holds until the next call.
  const Matrix<double>& arrange(const Matrix<double>& likeness) noexcept {
    sizes_.fill([&](std::size_t place, std::size_t signal) { return size_of(likeness, place, signal); });
    match_greedily(sizes_, places_, signals_);
    moves_.clear();
    for (std::size_t k = 0; k < places_.size(); ++k) {
      const double size = sizes_[places_[k]][signals_[k]];
      for (std::size_t p = 0; p < parts_; ++p) {
        for (std::size_t q = 0; q < parts_; ++q) {
          const std::size_t i = parts_ * places_[k] + p;
          const std::size_t j = parts_ * signals_[k] + q;
          moves_[i][j] = size > 0 ? likeness[i][j] / size : static_cast<double>(p == q);
        }
      }
    }
    return moves_;
  }

 private:
  [[nodiscard]] double size_of(const Matrix<double>& likeness, std::size_t place, std::size_t signal) const {
    const double* const row = likeness[parts_ * place] + parts_ * signal;
    return parts_ == 2 ? std::hypot(row[0], row[1]) : std::abs(row[0]);
  }

  std::size_t parts_;
  Matrix<double> sizes_;
  std::vector<std::size_t> places_;
  std::vector<std::size_t> signals_;
  Matrix<double> moves_;
};

}  // namespace gaussline
