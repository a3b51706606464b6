#include "separation/removal/precision.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/products.hpp"

namespace gaussline {
namespace {

constexpr double kLeftoverShare = 1e-4;

double inverse_root(double power) { return power > 0 ? 1 / std::sqrt(power) : 0; }

}  // namespace

Precision::Precision(std::size_t outputs, std::size_t channels)
    : matrix_(channels, channels), sources_(channels, outputs), leftovers_(channels, channels) {}

void Precision::fit(const Mixture& mixture) noexcept {
  const std::size_t channels = matrix_.rows();
  matrix_.clear();
  sources_.fill([&](std::size_t c, std::size_t i) { return mixture.filters[i][c]; });
  const auto rank = std::ranges::count_if(mixture.powers, [](double power) { return power > 0; });
  if (static_cast<std::size_t>(rank) < channels) {
    multiply(leftovers_, sources_, mixture.patterns);
    for (std::size_t c = 0; c < channels; ++c) {
      double power = 0;
      for (std::size_t i = 0; i < mixture.powers.size(); ++i)
        power += mixture.patterns[i][c] * mixture.patterns[i][c] * mixture.powers[i];
      const double scale = inverse_root(kLeftoverShare * power);
      leftovers_[c][c] -= 1;
      for (std::size_t from = 0; from < channels; ++from) leftovers_[from][c] *= scale;
    }
    add_dots(matrix_, leftovers_, leftovers_);
  }
  for (std::size_t i = 0; i < mixture.powers.size(); ++i) {
    const double scale = inverse_root(mixture.powers[i]);
    for (std::size_t c = 0; c < channels; ++c) sources_[c][i] *= scale;
  }
  add_dots(matrix_, sources_, sources_);
}

double Precision::apply(const double* x, double* u) const noexcept {
  const std::size_t size = matrix_.rows();
  products<double>().multiply({u, 0}, {x, 0}, matrix_, 1, size, size);
  return std::transform_reduce(x, x + size, u, 0.0);
}

}  // namespace gaussline
