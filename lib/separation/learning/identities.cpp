#include "separation/learning/identities.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/products.hpp"

namespace gaussline {
namespace {

/// The least cosine between two patterns of one source: 11 degrees.
constexpr double kSamePattern = 0.98;
/// So that a remembered source is seated before an output that only happens to be like it.
constexpr double kStrangerWeight = 0.9;

double dot(std::span<const double> a, const double* b) {
  return std::inner_product(a.begin(), a.end(), b, 0.0);
}

void set_length(std::span<double> row, double length) {
  const double present = std::sqrt(dot(row, row.data()));
  for (double& element : row) element = present > 0 ? element * length / present : 0;
}

}  // namespace

Identities::Identities(std::size_t outputs, std::size_t channels, bool complex)
    : parts_(complex ? 2 : 1),
      sources_(outputs),
      patterns_(outputs, channels),
      pending_(outputs, channels),
      scales_(channels),
      ours_(outputs, channels),
      theirs_(outputs, channels),
      likeness_(outputs, outputs),
      seating_(outputs, complex) {}

void Identities::reset() noexcept { std::ranges::fill(sources_, Source{}); }

void Identities::adopt(std::size_t output, std::span<const double> pattern) noexcept {
  std::ranges::copy(pattern, patterns_[output]);
  sources_[output] = {.known = true};
}

void Identities::remember(const Unmixing& present, std::span<const std::uint8_t> separated,
                          std::span<const std::uint8_t> held) noexcept {
  // With a sensor or a source short, the patterns that are left may be anything.
  bool short_of_one = false;
  for (std::size_t i = 0; i < sources_.size(); ++i)
    short_of_one = short_of_one || (sources_[i].known && present.spare(i));
  for (std::size_t i = 0; i < sources_.size(); ++i) {
    Source& source = sources_[i];
    if (source.pending) adopt(i, pending_.row(i));
    const bool follows = source.known && !source.lost;
    source.pending = !short_of_one && (follows || (separated[i] != 0 && !(source.known && held[i] != 0)));
    if (source.pending) std::ranges::copy(present.patterns().row(i), pending_[i]);
  }
}

void Identities::normalise(const Unmixing& found, std::span<const float> powers,
                           const Unmixing& present) noexcept {
  std::ranges::fill(scales_, 0.0);
  for (std::size_t i = 0; i < sources_.size(); ++i) {
    for (std::size_t c = 0; c < scales_.size(); ++c)
      scales_[c] += found.patterns()[i][c] * found.patterns()[i][c] * (powers.empty() ? 1 : powers[i]);
  }
  for (double& scale : scales_) scale = scale > 0 ? 1 / std::sqrt(scale) : 0;
  theirs_.fill([&](std::size_t i, std::size_t c) { return scales_[c] * found.patterns()[i][c]; });
  ours_.fill([&](std::size_t i, std::size_t c) {
    return scales_[c] * (sources_[i].known ? patterns_ : present.patterns())[i][c];
  });
  for (std::size_t i = 0; i < sources_.size(); ++i) {
    set_length(theirs_.row(i), 1);
    set_length(ours_.row(i), sources_[i].known ? 1 : kStrangerWeight);
  }
}

const Matrix<double>& Identities::seat(const Unmixing& found, std::span<const float> powers,
                                       const Unmixing& present) noexcept {
  normalise(found, powers, present);
  dots(likeness_, ours_, theirs_);
  if (parts_ == 2) make_complex(likeness_);
  return seating_.arrange(likeness_);
}

void Identities::look_for_sources(const Unmixing& present, std::span<const float> powers,
                                  bool locked) noexcept {
  normalise(present, powers, present);
  std::size_t lost = 0;
  std::size_t found = 0;
  for (std::size_t i = 0; i < sources_.size(); ++i) {
    Source& source = sources_[i];
    const double across = parts_ == 2 ? dot(ours_.row(i), theirs_[partner(i)]) : 0;
    const bool same = std::hypot(dot(ours_.row(i), theirs_[i]), across) >= kSamePattern;
    source = {.known = source.known, .lost = source.known && !same};
    lost += source.lost ? 1 : 0;
    found += source.known && same ? 1 : 0;
  }
  for (std::size_t i = 0; i < sources_.size() && locked && lost == parts_ && found > 0; ++i) {
    if (sources_[i].lost && !present.spare(i)) adopt(i, present.patterns().row(i));
  }
}

void Identities::serialize(State& state, Archive* scratch, const Unmixing& present, bool locked) {
  if (Archive* const kept = state.optional("identities", true)) {
    for (Source& source : sources_) (*kept)(source.known, source.lost);
    (*kept)(patterns_);
  } else {
    for (std::size_t i = 0; i < sources_.size() && locked; ++i) {
      if (!present.spare(i)) adopt(i, present.patterns().row(i));
    }
  }
  if (scratch == nullptr) return;
  for (Source& source : sources_) (*scratch)(source.pending);
  (*scratch)(pending_);
}

}  // namespace gaussline
