#include "price/tap_reservoir.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "base/golden.hpp"

namespace gaussline {
namespace {

/// Stretches that overlap by more than half add little.
std::size_t usual_stride(std::size_t length) { return std::max<std::size_t>(length / 2, 8); }

double peak_of(float least, float most, double mean) {
  const double distance = std::max(most - mean, mean - least);
  return distance * distance;
}

}  // namespace

TapReservoir::TapReservoir(std::size_t capacity, std::size_t length, std::size_t longest_hop)
    : vectors_{length, std::vector<float>(capacity * length), std::vector<double>(capacity)},
      ranges_(capacity) {
  // Before the stride reaches its usual length, all the frames so far make at most four candidates a place.
  if (capacity > 0) candidates_.reserve(5 * capacity + longest_hop / usual_stride(length) + 1);
  reset();
}

void TapReservoir::reset() noexcept {
  std::ranges::fill(vectors_.weights, 0);
  credits_.fill(0.5);
  draws_ = 0;
}

void TapReservoir::add(std::span<const float> hop, double keep, const HistogramCell& whole) noexcept {
  if (ranges_.empty()) return;
  candidates_.clear();
  for (std::size_t i = 0; i < ranges_.size(); ++i) {
    const double weight = vectors_.weights[i] * keep < kForgottenWeight ? 0 : vectors_.weights[i] * keep;
    candidates_.push_back(
        {nullptr, weight, weight > 0 ? peak_of(ranges_[i][0], ranges_[i][1], whole.mean) : 0});
  }
  nominate(hop, whole);
  thin();

  const std::size_t length = vectors_.length;
  auto newcomer = candidates_.begin() + static_cast<std::ptrdiff_t>(ranges_.size());
  for (std::size_t i = 0; i < ranges_.size(); ++i) {
    vectors_.weights[i] = candidates_[i].weight;
    if (vectors_.weights[i] > 0) continue;
    newcomer =
        std::find_if(newcomer, candidates_.end(), [](const Candidate& next) { return next.weight > 0; });
    if (newcomer == candidates_.end()) continue;
    std::copy_n(newcomer->samples, length, &vectors_.samples[i * length]);
    const Deviations range = kernels().deviations(newcomer->samples, 0, length);
    ranges_[i] = {range.least, range.most};
    vectors_.weights[i] = (newcomer++)->weight;
  }
}

void TapReservoir::nominate(std::span<const float> hop, const HistogramCell& whole) noexcept {
  const std::size_t length = vectors_.length;
  const double frames_a_place = whole.weight / static_cast<double>(ranges_.size());
  const std::size_t stride =
      std::clamp<std::size_t>(static_cast<std::size_t>(frames_a_place / 2), 1, usual_stride(length));
  for (std::size_t first = 0; first < hop.size() && candidates_.size() < candidates_.capacity();
       first += stride) {
    const std::size_t frames = std::min(stride, hop.size() - first);
    const float* const samples = hop.data() + first + golden_place(draws_++, frames) + 1 - length;
    const Deviations range = kernels().deviations(samples, 0, length);
    if (std::isfinite(range.sum))
      candidates_.push_back(
          {samples, static_cast<double>(frames), peak_of(range.least, range.most, whole.mean)});
  }
}

void TapReservoir::thin() noexcept {
  double weight = 0;
  double peaks = 0;
  double squares = 0;
  for (const Candidate& candidate : candidates_) {
    weight += candidate.weight;
    peaks += candidate.weight * candidate.peak;
    squares += candidate.weight * candidate.peak * candidate.peak;
  }
  if (weight == 0) return;
  // A third of the places go by time, a third by power and a third by its square. Some stay spare, because
  // each octave may round up.
  const double third =
      static_cast<double>(ranges_.size() - std::min(credits_.size(), ranges_.size() / 8)) / 3;
  const auto over = [](double value, double sum) { return sum > 0 ? value / sum : 0; };
  const std::array<double, 3> rates{third / weight, over(third, peaks), over(third, squares)};
  const double inverse_typical = over(weight, peaks);
  for (Candidate& candidate : candidates_) {
    const double chance =
        candidate.weight * (rates[0] + candidate.peak * (rates[1] + candidate.peak * rates[2]));
    if (chance >= 1 || candidate.weight == 0) continue;
    const auto relative = static_cast<float>(std::min(candidate.peak * inverse_typical, 1e30));
    const int octave = (std::bit_cast<std::int32_t>(relative) >> 23) - 127;
    double& credit = credits_[std::clamp(octave + 20, 0, static_cast<int>(credits_.size()) - 1)];
    credit += chance;
    const bool kept = credit >= 1;
    credit -= static_cast<double>(kept);
    candidate.weight = kept ? candidate.weight / chance : 0;
  }
}

void TapReservoir::serialize(Archive& archive) {
  constexpr float kLargest = std::numeric_limits<float>::max();
  archive(draws_);
  for (double& credit : credits_) archive.within(credit, 0, 1);
  for (std::size_t i = 0; i < ranges_.size(); ++i) {
    archive.within(vectors_.weights[i], 0, 0x1p80);
    if (vectors_.weights[i] == 0) continue;
    const auto stretch = std::span(vectors_.samples).subspan(i * vectors_.length, vectors_.length);
    for (float& sample : stretch) archive.within(sample, -kLargest, kLargest);
    ranges_[i] = {std::ranges::min(stretch), std::ranges::max(stretch)};
  }
}

}  // namespace gaussline
