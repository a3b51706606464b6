#include "offsets.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "base/offset.hpp"
#include "base/require.hpp"

namespace gaussline::python {
namespace {

constexpr std::size_t kOpeningFrames = 512;
/// In median deviations. A smaller offset costs a float at most 6 of its 24 bits.
constexpr double kLargeOffset = 64;

}  // namespace

Offsets Offsets::of_table(const Samples& table) {
  Offsets offsets(table.channels);
  if (!table.doubles) {
    offsets.forgo();
    return offsets;
  }
  const std::size_t count = std::min(table.frames, kOpeningFrames);
  for (std::size_t k = 0; k < count; ++k) offsets.hold(table.slice(k * table.frames / count, 1));
  offsets.choose();
  offsets.close();
  offsets.meet(table);
  return offsets;
}

bool Offsets::none() const noexcept {
  const auto zero = [](auto value) { return value == 0; };
  return !open_ && std::ranges::all_of(values_, zero) && std::ranges::all_of(unseen_, zero);
}

bool Offsets::hold(const Samples& frame) {
  for (std::size_t c = 0; c < values_.size(); ++c) opening_.push_back(frame.at(0, c));
  const std::size_t frames = opening().frames;
  return frames == kOpeningFrames / 64 || frames == kOpeningFrames / 8 || frames == kOpeningFrames;
}

bool Offsets::choose() {
  bool changed = false;
  std::vector<double> finite;
  for (std::size_t c = 0; c < values_.size(); ++c) {
    finite.clear();
    for (std::size_t i = c; i < opening_.size(); i += values_.size()) {
      if (std::isfinite(opening_[i])) finite.push_back(opening_[i]);
    }
    if (finite.empty()) continue;
    const double offset = large_offset(finite, kLargeOffset);
    changed = std::exchange(values_[c], offset) != offset || changed;
    unseen_[c] = 0;
  }
  return changed;
}

bool Offsets::full() const noexcept { return opening_.size() >= kOpeningFrames * values_.size(); }

void Offsets::close() noexcept {
  open_ = false;
  opening_ = std::vector<double>();
}

void Offsets::forgo() noexcept {
  close();
  std::ranges::fill(unseen_, 0);
}

void Offsets::meet(const Samples& block) noexcept {
  for (std::size_t c = 0; c < values_.size(); ++c) {
    for (std::size_t t = 0; unseen_[c] != 0 && t < block.frames; ++t) {
      if (!std::isfinite(block.at(t, c))) continue;
      values_[c] = block.at(t, c);
      unseen_[c] = 0;
    }
  }
}

void Offsets::serialize(Archive& archive) {
  std::size_t frames = opening().frames;
  archive.within(frames, 0, kOpeningFrames - 1);
  opening_.resize(frames * values_.size());
  archive(values_, unseen_, opening_, open_);
}

void require_floats_suffice(const Samples& block) {
  constexpr std::size_t kFewestFrames = 16;
  constexpr double kFewestFloatSteps = 64;
  for (std::size_t c = 0; c < block.channels && block.frames >= kFewestFrames; ++c) {
    double least = std::numeric_limits<double>::infinity();
    double most = -least;
    bool suffice = false;
    for (std::size_t t = 0; t < block.frames && !suffice; ++t) {
      least = std::min(least, block.at(t, c));
      most = std::max(most, block.at(t, c));
      suffice = most - least > kFewestFloatSteps * std::numeric_limits<float>::epsilon() * std::abs(most);
    }
    require(suffice || !(least < most) || std::isinf(most),
            "the signal is too small beside its offset for 32-bit floats; take the offset off, and put it in "
            "the device");
  }
}

}  // namespace gaussline::python
