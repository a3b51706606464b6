// One signal's side of the analyser: the hop that is filling, the hop being worked on, and the marginal.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/matrix.hpp"
#include "price/statistics.hpp"
#include "state/archive.hpp"

namespace gaussline {

/// Every row is addressed from the hop's first frame. Before it lies the history that the lags reach into,
/// and after the hop's end, padding that counts as missing.
class DelayLine {
 public:
  DelayLine(const PriceConfig& config, std::size_t longest_hop);

  void reset() noexcept;
  /// Stores the channels from `first_channel` on at place `head` in the hop that is filling.
  void push(InputView in, std::size_t first_channel, std::size_t head) noexcept;
  /// Keeps any lag from reaching back past this moment. The filling hop must be empty.
  void break_off() noexcept;
  /// Starts work on the hop that was filling.
  void turn_over(std::size_t frames) noexcept;

  // The work on a hop, in this order. `keep` multiplies the past.
  void survey(double keep, HistogramScratch& scratch, StreamCounts& counts) noexcept;
  void transform() noexcept;
  void sample_taps(double keep) noexcept;
  /// It allocates unless `statistics` has had a report before.
  void report(SignalStatistics& statistics) const;

  [[nodiscard]] std::size_t frames() const noexcept { return frames_; }
  [[nodiscard]] double weight() const noexcept { return histogram_.whole().weight; }
  [[nodiscard]] const Knots& knots() const noexcept { return knots_; }
  /// As they were for the last hop.
  [[nodiscard]] const Knots& old_knots() const noexcept { return old_knots_; }
  /// The real samples, or the envelope.
  [[nodiscard]] const float* values() const noexcept { return held_[0] + history_; }
  /// Whether neither the hop nor its history lacks a sample.
  [[nodiscard]] bool complete() const noexcept { return complete_; }
  /// A part of the Gaussianized signal, 0 where it is missing.
  [[nodiscard]] const float* gaussian(std::size_t part) const noexcept { return mapped_[part] + history_; }
  /// The samples' places among the knots, `lag` frames late.
  [[nodiscard]] Placed placed(std::size_t lag) const noexcept;

  void serialize(Archive& archive, std::size_t head);

 private:
  void remember_start(double keep) noexcept;
  void split_envelope() noexcept;
  void gaussianize() noexcept;

  std::size_t history_;
  bool keeps_table_;
  bool keeps_products_;
  Matrix<float> filling_;
  /// For IQ, the envelope replaces I once the phasors have been taken.
  Matrix<float> held_;
  Matrix<float> phasors_;
  /// The Gaussianized parts, or the fractions between knots.
  Matrix<float> mapped_;
  std::vector<std::uint16_t> slots_;
  std::size_t frames_ = 0;
  bool complete_ = false;

  Histogram histogram_;
  Marginal marginal_;
  Knots knots_{};
  Knots old_knots_{};
  TapReservoir reservoir_;
  StreamEnd start_;
  std::size_t start_frames_ = 0;
};

/// How far past a hop's end the kernels' tiles reach.
inline constexpr std::size_t kHopPadding = 64;

/// Long enough for the last whole group of lags.
constexpr std::size_t history_for(std::size_t lags) noexcept {
  return round_up(lags, kLagsAtOnce) + kPadding;
}

}  // namespace gaussline
