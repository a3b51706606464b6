#include "base/cholesky.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "kernels/products.hpp"

namespace gaussline {

bool factor_positive(Matrix<double>& a, std::size_t size) noexcept {
  for (std::size_t first = 0; first < size; first += kPadding) {
    const std::size_t end = std::min(first + kPadding, size);
    // The earlier panels' products are to be subtracted, and the kernel can only add.
    const auto negate_panel = [&] {
      for (std::size_t i = first; i < size; ++i)
        std::transform(a[i] + first, a[i] + end, a[i] + first, std::negate());
    };
    if (first > 0) {
      negate_panel();
      products<double>().add_dots(a.from(first, first), a.from(first, 0), a.from(first, 0), size - first,
                                  first, end - first, false);
      negate_panel();
    }
    for (std::size_t j = first; j < end; ++j) {
      const auto rest = [&](std::size_t i) {
        return a[i][j] - std::transform_reduce(a[i] + first, a[i] + j, a[j] + first, 0.0);
      };
      const double pivot = rest(j);
      if (!(pivot > 0)) return false;
      const double root = a[j][j] = std::sqrt(pivot);
      for (std::size_t i = j + 1; i < size; ++i) a[i][j] = rest(i) / root;
    }
  }
  return true;
}

}  // namespace gaussline
