#include "price/delay_line.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/strided.hpp"
#include "marginal/parzen.hpp"
#include "price/knots.hpp"

namespace gaussline {
namespace {

constexpr float kMissingSample = std::numeric_limits<float>::quiet_NaN();

/// The map that takes an envelope to a standard complex normal's.
Spline envelope_spline(const Spline& normal) {
  BinValues levels;
  for (std::size_t b = 0; b < kBins; ++b)
    levels[b] = static_cast<float>(rayleigh_of(normal[b].value + normal[b].slope / 2 + normal[b].curve / 4));
  Spline spline{};
  fit_spline(levels, 0, spline);
  return spline;
}

std::complex<float> sample_at(const Matrix<float>& parts, std::size_t place) {
  return {parts[0][place], parts.rows() > 1 ? parts[1][place] : 0};
}

}  // namespace

DelayLine::DelayLine(const PriceConfig& config, std::size_t longest_hop)
    : history_(history_for(config.lags)),
      keeps_table_(keeps_table(config)),
      keeps_products_(keeps_products(config)),
      filling_(parts_of(config), history_ + longest_hop + kHopPadding),
      held_(filling_),
      phasors_(config.complex ? 2 : 0, filling_.columns()),
      mapped_(keeps_table_      ? 1
              : keeps_products_ ? parts_of(config)
                                : 0,
              filling_.columns()),
      slots_(keeps_table_ ? filling_.columns() : 0),
      reservoir_(keeps_table_ && !config.complex ? config.tap_vectors : 0,
                 std::min(config.lags + 1, kMaxLineTaps), longest_hop),
      start_{std::vector<std::complex<float>>(keeps_table_ ? config.lags : 0)} {
  reset();
}

void DelayLine::reset() noexcept {
  break_off();
  histogram_.reset();
  marginal_ = {};
  knots_ = {};
  reservoir_.reset();
  std::ranges::fill(start_.samples, kMissingSample);
  start_.weight = 1;
  start_frames_ = 0;
}

void DelayLine::push(InputView in, std::size_t first_channel, std::size_t head) noexcept {
  for (std::size_t part = 0; part < filling_.rows(); ++part) {
    copy_strided(in.channel(first_channel + part), in.frame_stride(), filling_[part] + history_ + head, 1,
                 in.frames());
  }
}

void DelayLine::break_off() noexcept {
  for (std::size_t part = 0; part < filling_.rows(); ++part)
    std::fill_n(filling_[part], history_, kMissingSample);
}

void DelayLine::turn_over(std::size_t frames) noexcept {
  std::swap(filling_, held_);
  frames_ = frames;
  for (std::size_t part = 0; part < held_.rows(); ++part) {
    std::copy_n(held_[part] + frames, history_, filling_[part]);
    std::fill_n(held_[part] + history_ + frames, kHopPadding, kMissingSample);
  }
}

void DelayLine::remember_start(double keep) noexcept {
  if (start_frames_ > 0) start_.weight *= keep;
  for (std::size_t t = 0; t < frames_ && start_frames_ < start_.samples.size(); ++t)
    start_.samples[start_frames_++] = sample_at(held_, history_ + t);
}

void DelayLine::split_envelope() noexcept {
  for (std::size_t t = 0; t < history_ + frames_ + kHopPadding; ++t) {
    const double in_phase = held_[0][t];
    const double quadrature = held_[1][t];
    const double envelope = std::sqrt(in_phase * in_phase + quadrature * quadrature);
    held_[0][t] = static_cast<float>(envelope);
    const bool has_phase = envelope > 0 && std::isfinite(envelope);
    phasors_[0][t] = has_phase ? static_cast<float>(in_phase / envelope) : 0;
    phasors_[1][t] = has_phase ? static_cast<float>(quadrature / envelope) : 0;
  }
}

void DelayLine::survey(double keep, HistogramScratch& scratch, StreamCounts& counts) noexcept {
  remember_start(keep);
  if (phasors_.rows() > 0) split_envelope();
  const Deviations quick = kernels().deviations(values(), 0, frames_);
  const bool whole_hop = std::isfinite(quick.sum);
  complete_ = whole_hop && std::isfinite(kernels().deviations(held_[0], 0, history_).sum);
  const Extent hop = whole_hop ? Extent{quick.least, quick.most, 0} : kernels().extent(values(), frames_);
  if (hop.least == hop.most) counts.flat_samples += frames_ * held_.rows();
  histogram_.add({values(), frames_}, hop, keep, scratch);
  if (keeps_table_ || keeps_products_) marginal_ = histogram_.marginal();
  if (!keeps_table_) return;
  Extent extent = histogram_.extent();
  extent.least = std::min(extent.least, hop.least);
  extent.most = std::max(extent.most, hop.most);
  old_knots_ = knots_;
  adapt_knots(knots_, marginal_, extent);
}

void DelayLine::transform() noexcept {
  if (keeps_products_) gaussianize();
  if (keeps_table_)
    kernels().place(knots_, held_[0], history_ + frames_ + kHopPadding, slots_.data(), mapped_[0]);
}

void DelayLine::gaussianize() noexcept {
  const std::size_t count = history_ + frames_ + kHopPadding;
  const bool complex = phasors_.rows() > 0;
  Tally unused{};
  kernels().map(marginal_.grid, complex ? envelope_spline(marginal_.spline) : marginal_.spline, held_[0],
                count, mapped_[0], 1, unused);
  for (std::size_t t = 0; complex && t < count; ++t) {
    mapped_[1][t] = mapped_[0][t] * phasors_[1][t];
    mapped_[0][t] *= phasors_[0][t];
  }
}

void DelayLine::sample_taps(double keep) noexcept {
  reservoir_.add({values(), frames_}, keep, histogram_.whole());
}

void DelayLine::report(SignalStatistics& statistics) const {
  statistics.cells = histogram_.cells();
  statistics.marginal = marginal_;
  statistics.knots = knots_;
  statistics.taps = reservoir_.vectors();
  statistics.ends[0] = start_;
  std::vector<std::complex<float>>& last = statistics.ends[1].samples;
  last.resize(start_.samples.size());
  for (std::size_t t = 0; t < last.size(); ++t) last[t] = sample_at(filling_, history_ - last.size() + t);
}

Placed DelayLine::placed(std::size_t lag) const noexcept {
  const std::size_t first = history_ - lag;
  Placed placed{slots_.data() + first, mapped_[0] + first, {}};
  if (phasors_.rows() > 0) placed.phasor = {phasors_[0] + first, phasors_[1] + first};
  return placed;
}

void DelayLine::serialize(Archive& archive, std::size_t head) {
  for (std::size_t part = 0; part < filling_.rows(); ++part) {
    std::span<float> stored(filling_[part], history_ + head);
    archive(stored);
  }
  archive(histogram_, marginal_, reservoir_);
  archive.within(start_frames_, 0, start_.samples.size());
  archive.within(start_.weight, 0, 1);
  std::span<float> start(reinterpret_cast<float*>(start_.samples.data()), 2 * start_frames_);
  archive(start);
  float least = std::numeric_limits<float>::lowest();
  for (float& knot : knots_) {
    archive.within(knot, least, std::numeric_limits<float>::max());
    least = knot;
  }
}

}  // namespace gaussline
