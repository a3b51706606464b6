// Histograms and lag statistics over a tapped delay line.

using QuadTag = hn::CappedTag<float, 4>;
using QuadPart = hn::Vec<QuadTag>;
constexpr QuadTag kQuad;
constexpr std::size_t kQuadLanes = hn::MaxLanes(kQuad);

/// Some lanes of a Quad that holds x where `chosen` is 1, and 1 where it is 0.
struct Spread {
  HWY_INLINE Spread(const Quad& chosen, std::size_t first)
      : slope(hn::LoadU(kQuad, chosen.data() + first)), rest(hn::Set(kQuad, 1) - slope) {}
  HWY_INLINE QuadPart operator()(float x) const { return hn::MulAdd(hn::Set(kQuad, x), slope, rest); }

  QuadPart slope;
  QuadPart rest;
};

/// Hides where a value came from, so that the compiler uses it as it is and does not redo the arithmetic.
HWY_INLINE auto pinned(auto value) {
  asm("" : "+r"(value));
  return value;
}

HWY_INLINE void add_product(QuadPart a, QuadPart b, float* sums) {
  hn::Store(hn::MulAdd(a, b, hn::Load(kQuad, sums)), kQuad, sums);
}

void cell_moments(const float* x, std::size_t count, float origin, float scale, MomentCells& cells) {
  Located located;
  const Ints one = hn::Set(kInts, 1);
  const Ints leading = hn::Set(kInts, -(1 << kBitsBelowCell));
  for (std::size_t first = 0; first < count; first += kChunk) {
    const std::size_t size = std::min(kChunk, count - first);
    for (std::size_t t = 0; t < size; t += kLanes) {
      const Floats value = (load(x + first + t) - all(origin)) * all(scale);
      const Ints bits = hn::BitCast(kInts, hn::Abs(value));
      const Ints rank =
          hn::Max(hn::ShiftRight<kBitsBelowCell>(bits) - hn::Set(kInts, kCellBias), hn::Min(bits, one));
      const Ints edge = hn::IfThenElseZero(rank > one, hn::And(hn::BitCast(kInts, value), leading));
      const Ints cell = hn::IfThenElse(hn::RebindMask(kInts, value < all(0)), hn::Neg(rank), rank);
      hn::Store(hn::IfThenElse(hn::RebindMask(kInts, hn::Abs(value) < all(1)),
                               cell + hn::Set(kInts, kZeroCell), hn::Set(kInts, kMissingCell)),
                kInts, located.bins.data() + t);
      store(value - hn::BitCast(kFloats, edge), located.fractions.data() + t);
    }
    for (std::size_t lane = 0; lane < 4; lane += kQuadLanes) {
      const Spread once({0, 1, 1, 0}, lane);
      const Spread twice({0, 0, 1, 0}, lane);
      const auto add = [&](std::size_t t, std::size_t half) HWY_ATTR {
        const float past_edge = located.fractions[t];
        add_product(once(past_edge), twice(past_edge),
                    cells.halves[half][static_cast<std::uint32_t>(located.bins[t])].data() + lane);
      };
      std::size_t t = 0;
      for (; t + 2 <= size; t += 2) {
        add(t, 0);
        add(t + 1, 1);
      }
      if (t < size) add(t, 0);
    }
  }
}

// Lags a whole vector apart share their loads.
template <std::size_t kTimes, std::size_t kLags>
HWY_INLINE void add_lag_tile(const float* now, const float* oldest, std::array<Floats, kLags>& running) {
  std::array<Floats, kTimes> recent{};
  HWY_UNROLL(4)
  for (std::size_t i = 0; i < kTimes; ++i) recent[i] = load(now + i * kLanes);
  HWY_UNROLL(16)
  for (std::size_t p = 0; p < kLags + kTimes - 1; ++p) {
    const Floats earlier = load(oldest + p * kLanes);
    HWY_UNROLL(4)
    for (std::size_t i = 0; i < kTimes; ++i) {
      const std::size_t k = kLags - 1 + i - p;
      if (k < kLags) running[k] = hn::MulAdd(recent[i], earlier, running[k]);
    }
  }
}

void correlate(const float* now, const float* past, std::size_t count,
               std::array<double, kLagsAtOnce>& sums) {
  constexpr std::size_t kLags = std::min<std::size_t>(8, kLagsAtOnce / kLanes);
  constexpr std::size_t kTimes = 2;
  constexpr std::size_t kRun = 2048;
  for (std::size_t first = 0; first < count; first += kRun) {
    const std::size_t end = std::min(count, first + kRun);
    for (std::size_t tile = 0; tile < kLagsAtOnce / kLags; ++tile) {
      const std::size_t lag = tile / kLanes * kLags * kLanes + tile % kLanes;
      const float* const oldest = past - lag - (kLags - 1) * kLanes;
      std::array<Floats, kLags> running{};
      for (Floats& sum : running) sum = all(0);
      for (std::size_t t = first; t < end; t += kTimes * kLanes) {
        add_lag_tile<kTimes>(now + t, oldest + t, running);
      }
      HWY_UNROLL(8)
      for (std::size_t k = 0; k < kLags; ++k) sums[lag + k * kLanes] += total(running[k]);
    }
  }
}

void place(const Knots& knots, const float* x, std::size_t count, std::uint16_t* slots, float* fractions) {
  Knots inverse_widths{};
  for (std::size_t k = 0; k + 1 < kKnots; ++k) {
    if (knots[k + 1] > knots[k]) inverse_widths[k] = 1 / (knots[k + 1] - knots[k]);
  }
  alignas(64) std::array<std::int32_t, kChunk> intervals;
  for (std::size_t first = 0; first < count; first += kChunk) {
    const std::size_t size = std::min(kChunk, count - first);
    for (std::size_t t = 0; t < size; t += 2 * kLanes) {
      const std::array<Floats, 2> samples{load(x + first + t), load(x + first + t + kLanes)};
      std::array<Ints, 2> found{hn::Zero(kInts), hn::Zero(kInts)};
      HWY_UNROLL(32)
      for (std::size_t k = 1; k + 1 < kKnots; ++k) {
        const Floats knot = all(knots[k]);
        found[0] = found[0] - hn::BitCast(kInts, hn::VecFromMask(kFloats, samples[0] > knot));
        found[1] = found[1] - hn::BitCast(kInts, hn::VecFromMask(kFloats, samples[1] > knot));
      }
      for (std::size_t v = 0; v < 2; ++v) {
        hn::Store(
            hn::IfThenElse(hn::RebindMask(kInts, finite(samples[v])), found[v], hn::Set(kInts, kKnots - 1)),
            kInts, intervals.data() + t + v * kLanes);
      }
    }
    HWY_UNROLL(4)
    for (std::size_t t = 0; t < size; ++t) {
      const auto interval = static_cast<std::uint32_t>(intervals[t]);
      slots[first + t] = static_cast<std::uint16_t>(interval * sizeof(Quad));
      fractions[first + t] = (x[first + t] - knots[interval]) * inverse_widths[interval];
    }
    for (std::size_t t = first; t < first + size; t += kLanes) {
      const Floats fraction = load(fractions + t);
      store(hn::IfThenElseZero(fraction > all(0), hn::Min(fraction, all(1))), fractions + t);
    }
  }
}

/// One of the two signals in `tally_pairs`.
template <bool kComplex>
struct PairStream {
  /// A sample's weights in a cell, with each part of any phasor, and its column in the first plane.
  struct Sample {
    QuadPart first;
    QuadPart second;
    std::byte* column;
  };

  HWY_INLINE Sample operator[](std::ptrdiff_t t) const {
    const QuadPart plain = spread(placed.fractions[t]);
    std::byte* const column = pinned(cells + placed.slots[t]);
    if constexpr (!kComplex) return {plain, plain, column};
    return {plain * hn::Set(kQuad, placed.phasor[0][t]), plain * hn::Set(kQuad, sign * placed.phasor[1][t]),
            column};
  }

  /// Pairs sample t with each of another stream's, a plane for each.
  template <class... Samples>
  HWY_INLINE void pair(std::ptrdiff_t t, const Samples&... others) const {
    const Sample own = (*this)[t];
    std::size_t row = std::size_t{placed.slots[t]} * kPairRow;
    std::size_t plane = 0;
    (add(own, others, row, plane++ * (sizeof(PairCells) / kPairLags)), ...);
  }

  static HWY_INLINE void add(const Sample& own, const Sample& other, std::size_t& row, std::size_t plane) {
    // A slow signal stays in one cell, where a fused multiply would lengthen the wait for the last store.
    QuadPart sums = own.first * other.first;
    if constexpr (kComplex) sums = hn::MulAdd(own.second, other.second, sums);
    row = pinned(row);
    sums = sums + hn::Load(kQuad, reinterpret_cast<float*>(other.column + row + plane));
    row = pinned(row);
    hn::Store(sums, kQuad, reinterpret_cast<float*>(other.column + row + plane));
  }

  Spread spread;
  Placed placed;
  float sign;
  std::byte* cells;
};

// The cells' loads and stores set the pace, so the last five past samples stay in registers, taking turns.
template <bool kComplex>
HWY_NOINLINE void tally_lanes(const Placed& recent, const Placed& earlier, std::size_t count, float sign,
                              std::size_t lane, PairCells& cells) {
  static_assert(kPairLags == 5);
  auto* const base = reinterpret_cast<std::byte*>(cells.planes[0][0].data() + lane);
  const PairStream<kComplex> now{{{0, 1, 0, 1}, lane}, recent, sign, base};
  const PairStream<kComplex> past{{{0, 0, 1, 1}, lane}, earlier, 1, base};
  auto b = past[-4];
  auto c = past[-3];
  auto d = past[-2];
  auto e = past[-1];
  for (std::ptrdiff_t t = 0; t < static_cast<std::ptrdiff_t>(count); t += kPairLags) {
    const auto a = past[t];
    now.pair(t, a, e, d, c, b);
    b = past[t + 1];
    now.pair(t + 1, b, a, e, d, c);
    c = past[t + 2];
    now.pair(t + 2, c, b, a, e, d);
    d = past[t + 3];
    now.pair(t + 3, d, c, b, a, e);
    e = past[t + 4];
    now.pair(t + 4, e, d, c, b, a);
  }
}

void tally_pairs(const Placed& now, const Placed& past, std::size_t count, float sign, PairCells& cells) {
  for (std::size_t lane = 0; lane < 4; lane += kQuadLanes) {
    if (now.phasor[0] == nullptr) {
      tally_lanes<false>(now, past, count, sign, lane, cells);
    } else {
      tally_lanes<true>(now, past, count, sign, lane, cells);
    }
  }
}

void fold_pairs(const Quad* cells, double keep, double* sums, float* copy) {
  // A row of cells holds the lower corners of one row of knots and the upper corners of the next.
  std::array<float, kKnots> carried{};
  std::array<std::array<float, kKnots + 1>, 4> corners{};
  for (std::size_t i = 0; i < kKnots; ++i, cells += kPairRow, sums += kKnots, copy += kKnots) {
    if (i + 1 == kKnots) corners = {};
    for (std::size_t j = 0; i + 1 < kKnots && j < kKnots; j += kLanes) {
      Floats count;
      Floats u;
      Floats v;
      Floats both;
      hn::LoadInterleaved4(kFloats, cells[j].data(), count, u, v, both);
      store((count - u) - (v - both), corners[0].data() + j);
      store(v - both, corners[1].data() + j + 1);
      store(u - both, corners[2].data() + j);
      store(both, corners[3].data() + j + 1);
    }
    corners[0][kKnots - 1] = corners[2][kKnots - 1] = 0;  // the missing samples
    for (std::size_t j = 0; j < kKnots; ++j) {
      sums[j] = keep * sums[j] + (carried[j] + corners[0][j] + corners[1][j]);
      copy[j] = static_cast<float>(sums[j]);
      carried[j] = corners[2][j] + corners[3][j];
    }
  }
}

void weigh_planes(const float* planes, std::size_t count, const double* weights, double* sums) {
  constexpr TagOf<double> kDoubles;
  constexpr hn::Rebind<float, TagOf<double>> kNarrow;
  constexpr std::size_t kWidth = hn::MaxLanes(kDoubles);
  for (std::size_t plane = 0; plane < count; ++plane, planes += kTablePlane) {
    std::array<hn::Vec<TagOf<double>>, 4> running{};
    for (auto& sum : running) sum = hn::Zero(kDoubles);
    for (std::size_t i = 0; i < kTablePlane; i += running.size() * kWidth) {
      HWY_UNROLL(4)
      for (std::size_t v = 0; v < running.size(); ++v) {
        running[v] = hn::MulAdd(hn::PromoteTo(kDoubles, hn::LoadU(kNarrow, planes + i + v * kWidth)),
                                hn::LoadU(kDoubles, weights + i + v * kWidth), running[v]);
      }
    }
    sums[plane] =
        hn::GetLane(hn::SumOfLanes(kDoubles, (running[0] + running[1]) + (running[2] + running[3])));
  }
}
