#include "price/lag_sums.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "price/knots.hpp"

namespace gaussline {
namespace {

constexpr std::size_t kScratchRun = 512;
/// The probes skip runs once they would still see this many frames, and at most all but one in sixteen.
constexpr double kProbedFrames = 8192;
constexpr std::size_t kSparsestProbing = 16;
/// A whole tile of the matrix product is quicker than part of one.
constexpr std::size_t kProductTile = 4;
constexpr std::size_t kProbeRows = round_up(2 * kProbes, kProductTile);

void scale(std::vector<double>& sums, double factor) {
  for (double& sum : sums) sum *= factor;
}

/// Shares what was tallied at each old knot between the new ones on either side.
class KnotMove {
 public:
  explicit KnotMove(const DelayLine& line) : moved_(line.old_knots() != line.knots()) {
    for (std::size_t k = 0; moved_ && k < kKnots; ++k)
      places_[k] = place_among(line.knots(), line.old_knots()[k]);
  }

  /// `kAlong` is the distance in the plane from knot to knot.
  template <std::size_t kAlong>
  void apply(double* plane) const {
    if (!moved_) return;
    constexpr std::size_t kAcross = kKnots / kAlong;
    std::array<double, kTablePlane> shared{};
    for (std::size_t k = 0; k < kKnots; ++k) {
      const auto [interval, fraction] = places_[k];
      for (std::size_t line = 0; line < kKnots * kAcross; line += kAcross) {
        const double sum = plane[line + k * kAlong];
        shared[line + interval * kAlong] += (1 - fraction) * sum;
        shared[line + (interval + 1) * kAlong] += fraction * sum;
      }
    }
    std::ranges::copy(shared, plane);
  }

 private:
  bool moved_;
  std::array<KnotPlace, kKnots> places_{};
};

/// Writes the probes of frames `first` to `end`, a row for each part of each.
void write_probes(const DelayLine& line, std::size_t parts, std::ptrdiff_t first, std::ptrdiff_t end,
                  Rows<float> rows) {
  const float* const real = line.gaussian(0);
  if (parts == 1) {
    for (std::ptrdiff_t t = first; t < end; ++t) {
      const auto probes = real_probes(real[t]);
      // Only a missing sample maps to exactly 0.
      for (std::size_t j = 0; j < kProbes; ++j) rows[j][t - first] = real[t] != 0 ? probes[j] : 0;
    }
    return;
  }
  const float* const imaginary = line.gaussian(1);
  for (std::ptrdiff_t t = first; t < end; ++t) {
    const auto probes = envelope_probes(real[t] * real[t] + imaginary[t] * imaginary[t]);
    for (std::size_t j = 0; j < kProbes; ++j) {
      rows[2 * j][t - first] = probes[j] * real[t];
      rows[2 * j + 1][t - first] = probes[j] * imaginary[t];
    }
  }
}

/// Adds the product of part p of one number and part q of another's conjugate to a sum's parts.
void add_term(double* sum, std::size_t p, std::size_t q, double product) {
  sum[p ^ q] += p < q ? -product : product;
}

}  // namespace

LagScratch::LagScratch(const PriceConfig& config)
    : cells(keeps_table(config) ? 1 : 0),
      rows(kProbeRows, history_for(config.lags) + kScratchRun),
      dots(kProbeRows, kProbeRows) {}

LagSums::LagSums(const PriceConfig& config, std::size_t now, std::size_t past)
    : lags_(config.lags), parts_(parts_of(config)), now_(now), past_(past) {
  sums_.pairs.resize(lags_ + 1);
  if (keeps_table(config)) table_.resize((lags_ + 1) * parts_ * kTablePlane);
  if (keeps_products(config)) {
    sums_.products.resize((lags_ + 1) * parts_);
    if (now == past) sums_.probes.resize(std::bit_width(lags_) * kProbes * kProbes * parts_);
  }
}

void LagSums::reset() noexcept {
  for (auto* sums : {&sums_.pairs, &sums_.products, &sums_.probes, &table_}) std::ranges::fill(*sums, 0);
}

std::size_t LagSums::slices() const noexcept {
  return 1 + (table_.empty() ? round_up(lags_, kLagsAtOnce) / kLagsAtOnce : lags_ / kPairLags + 1);
}

void LagSums::add(std::size_t slice, const std::vector<DelayLine>& lines, double keep, LagScratch& scratch,
                  LagStatistics& published) noexcept {
  const DelayLine& now = lines[now_];
  const DelayLine& past = lines[past_];
  if (slice == 0) {
    for (auto* sums : {&sums_.pairs, &sums_.products, &sums_.probes}) scale(*sums, keep);
    count_pairs(now, past, scratch);
    if (!sums_.probes.empty()) add_probes(now, scratch);
    published.pairs = sums_.pairs;
    published.probes = sums_.probes;
  } else if (table_.empty()) {
    add_products(1 + (slice - 1) * kLagsAtOnce, now, past);
    published.products = sums_.products;
  } else {
    add_planes((slice - 1) * kPairLags, now, past, keep, scratch.cells.front(), published);
  }
}

void LagSums::count_pairs(const DelayLine& now, const DelayLine& past, LagScratch& scratch) noexcept {
  if (now.complete() && past.complete()) {
    for (double& pairs : sums_.pairs) pairs += static_cast<double>(now.frames());
    return;
  }
  const auto present = [](float sample) { return static_cast<float>(std::isfinite(sample)); };
  const std::size_t history = history_for(lags_);
  for (std::size_t first = 0; first < now.frames(); first += kScratchRun) {
    const std::size_t count = round_up(std::min(kScratchRun, now.frames() - first), kHopPadding);
    std::transform(now.values() + first, now.values() + first + count, scratch.rows[0], present);
    std::transform(past.values() + first - history, past.values() + first + count, scratch.rows[1], present);
    const float* const earlier = scratch.rows[1] + history;
    sums_.pairs[0] += kernels().dot(scratch.rows[0], earlier, count);
    for (std::size_t lag = 1; lag <= lags_; lag += kLagsAtOnce) {
      std::array<double, kLagsAtOnce> found{};
      kernels().correlate(scratch.rows[0], earlier - lag, count, found);
      for (std::size_t k = 0; k < kLagsAtOnce && lag + k <= lags_; ++k) sums_.pairs[lag + k] += found[k];
    }
  }
}

void LagSums::add_products(std::size_t first_lag, const DelayLine& now, const DelayLine& past) noexcept {
  const std::size_t count = round_up(now.frames(), kHopPadding);
  for (std::size_t p = 0; p < parts_; ++p) {
    for (std::size_t q = 0; q < parts_; ++q) {
      for (std::size_t first = 0; first_lag == 1 && first < count; first += kScratchRun) {
        add_term(sums_.products.data(), p, q,
                 kernels().dot(now.gaussian(p) + first, past.gaussian(q) + first,
                               std::min(kScratchRun, count - first)));
      }
      std::array<double, kLagsAtOnce> found{};
      kernels().correlate(now.gaussian(p), past.gaussian(q) - first_lag, count, found);
      for (std::size_t k = 0; k < kLagsAtOnce && first_lag + k <= lags_; ++k)
        add_term(&sums_.products[(first_lag + k) * parts_], p, q, found[k]);
    }
  }
}

void LagSums::add_probes(const DelayLine& line, LagScratch& scratch) noexcept {
  const std::size_t skip =
      std::clamp<std::size_t>(static_cast<std::size_t>(line.weight() / kProbedFrames), 1, kSparsestProbing);
  const std::size_t rows = kProbes * parts_;
  const std::size_t reach = std::bit_floor(lags_);
  for (std::size_t first = 0; first < line.frames(); first += skip * kScratchRun) {
    const std::size_t probed = std::min(kScratchRun, line.frames() - first);
    const std::size_t count = round_up(probed, kPadding);
    const double weight = static_cast<double>(std::min(skip * kScratchRun, line.frames() - first)) /
                          static_cast<double>(probed);
    write_probes(line, parts_, static_cast<std::ptrdiff_t>(first - reach),
                 static_cast<std::ptrdiff_t>(first + count), scratch.rows);
    double* sums = sums_.probes.data();
    for (std::size_t lag = 1; lag <= lags_; lag *= 2, sums += kProbes * rows) {
      scratch.dots.clear();
      kernels().floats.add_dots(scratch.dots, scratch.rows.from(0, reach), scratch.rows.from(0, reach - lag),
                                round_up(rows, kProductTile), count, rows, false);
      for (std::size_t i = 0; i < rows; ++i) {
        for (std::size_t j = 0; j < rows; ++j) {
          add_term(sums + (i / parts_ * kProbes + j / parts_) * parts_, i % parts_, j % parts_,
                   weight * scratch.dots[i][j]);
        }
      }
    }
  }
}

void LagSums::add_planes(std::size_t first_lag, const DelayLine& now, const DelayLine& past, double keep,
                         PairCells& cells, LagStatistics& published) noexcept {
  const KnotMove rows(now);
  const KnotMove columns(past);
  for (std::size_t part = 0; part < parts_; ++part) {
    Placed recent = now.placed(0);
    if (part == 1) std::swap(recent.phasor[0], recent.phasor[1]);
    cells = {};
    kernels().tally_pairs(recent, past.placed(first_lag), now.frames(), part == 0 ? 1 : -1, cells);
    for (std::size_t k = 0; k < kPairLags && first_lag + k <= lags_; ++k) {
      const std::size_t start = ((first_lag + k) * parts_ + part) * kTablePlane;
      rows.apply<kKnots>(&table_[start]);
      columns.apply<1>(&table_[start]);
      kernels().fold_pairs(cells.planes[k].data(), keep, &table_[start], &published.table[start]);
    }
  }
}

void LagSums::report(LagStatistics& published) const {
  published.pairs = sums_.pairs;
  published.products = sums_.products;
  published.probes = sums_.probes;
  published.table.assign(table_.begin(), table_.end());
}

void LagSums::serialize(Archive& archive) {
  for (auto* sums : {&sums_.pairs, &sums_.products, &sums_.probes, &table_}) {
    for (double& sum : *sums) archive.within(sum, -0x1p100, 0x1p100);
  }
}

}  // namespace gaussline
