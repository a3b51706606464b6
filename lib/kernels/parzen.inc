// Binning, smoothing and reading a Parzen estimate.

constexpr std::size_t kChunk = 256;

/// Each sample's bin, and how far it lies past that bin's left edge.
struct Located {
  alignas(64) std::array<std::int32_t, kChunk> bins;
  alignas(64) std::array<float, kChunk> fractions;
};

/// A Grid for each sample.
struct Grids {
  alignas(64) std::array<float, kChunk> centre;
  alignas(64) std::array<float, kChunk> inverse_scale;
  alignas(64) std::array<float, kChunk> gain;
  alignas(64) std::array<float, kChunk> offset;
  bool warped;
};

HWY_INLINE Floats field_at(float shared, std::size_t /*t*/) { return all(shared); }
HWY_INLINE Floats field_at(const std::array<float, kChunk>& each, std::size_t t) { return load(&each[t]); }

// Three short loops rather than one: a long chain of dependent operations would fill the scheduler.
template <class GridOrGrids>
HWY_INLINE void locate(const GridOrGrids& grid, const float* x, std::size_t count, Located& located) {
  float* const work = located.fractions.data();
  for (std::size_t t = 0; t < count; t += kLanes) {
    const Floats distance = hn::Abs(load(x + t) - field_at(grid.centre, t));
    // Bounded so that its square is finite.
    const Floats size = hn::Min(distance * field_at(grid.inverse_scale, t), all(1e18F));
    store(grid.warped ? size + hn::Sqrt(hn::MulAdd(size, size, all(1))) : size, work + t);
  }
  if (grid.warped) {
    for (std::size_t t = 0; t < count; t += kLanes) store(logarithm(load(work + t)), work + t);
  }
  for (std::size_t t = 0; t < count; t += kLanes) {
    const Floats sample = load(x + t);
    const Floats position = hn::MulAdd(hn::CopySign(load(work + t), sample - field_at(grid.centre, t)),
                                       field_at(grid.gain, t), field_at(grid.offset, t));
    const auto present = hn::And(finite(sample), position == position);
    const Floats clamped = hn::Min(hn::Max(position - all(0.5F), all(0)), all(kBins - 1));
    // Adding 2^23 rounds to a whole number and leaves it in the low bits, with no conversion to pay for.
    const Floats whole = hn::IfThenElse(present, clamped, all(kBins)) + all(0x1p23F);
    hn::Store(hn::BitCast(kInts, hn::Xor(whole, all(0x1p23F))), kInts, located.bins.data() + t);
    store(hn::IfThenElseZero(present, position - (whole - all(0x1p23F))), work + t);
  }
}

/// Calls `visit(index, bin, fraction)` for every sample. Plain loads beat gathers on most processors.
template <class Visit>
HWY_INLINE void tally_each(const Grid grid, const float* x, std::size_t count, Tally& tally, Visit visit) {
  Located located;
  for (std::size_t first = 0; first < count; first += kChunk) {
    const std::size_t size = std::min(kChunk, count - first);
    locate(grid, x + first, size, located);
    const auto one = [&](std::size_t t, std::size_t half) HWY_ATTR {
      const auto index = static_cast<std::uint32_t>(located.bins[t]);
      ++tally[half][index];
      visit(first + t, index, located.fractions[t]);
    };
    std::size_t t = 0;
    for (; t + 4 <= size; t += 4) {
      one(t, 0);
      one(t + 1, 1);
      one(t + 2, 0);
      one(t + 3, 1);
    }
    for (; t < size; ++t) one(t, 0);
  }
}

HWY_INLINE float read(const Piece& piece, float fraction) {
  return piece.value + fraction * (piece.slope + fraction * piece.curve);
}

void map(const Grid& grid, const Spline& spline, const float* x, std::size_t count, float* y,
         std::size_t y_stride, Tally& tally) {
  tally_each(grid, x, count, tally, [&](std::size_t t, std::size_t index, float fraction) HWY_ATTR {
    y[t * y_stride] = read(spline[index], fraction);
  });
}

std::size_t map_frame(const MappedChannel* channels, float* frame, std::size_t count) {
  Grids grids;
  Located located;
  std::size_t missing = 0;
  for (std::size_t first = 0; first < count; first += kChunk) {
    const std::size_t size = std::min(kChunk, count - first);
    grids.warped = channels[first].marginal->grid.warped;
    for (std::size_t c = 0; c < round_up(size, kLanes); ++c) {
      const Grid& grid = channels[first + std::min(c, size - 1)].marginal->grid;
      grids.centre[c] = grid.centre;
      grids.inverse_scale[c] = grid.inverse_scale;
      grids.gain[c] = grid.gain;
      grids.offset[c] = grid.offset;
    }
    locate(grids, frame + first, size, located);
    for (std::size_t c = 0; c < size; ++c) {
      const auto [marginal, tally] = channels[first + c];
      const auto index = static_cast<std::uint32_t>(located.bins[c]);
      ++tally->front()[index];
      frame[first + c] = read(marginal->spline[index], located.fractions[c]);
      missing += index / kBins;
    }
  }
  return missing;
}

void bin(const Grid& grid, const float* x, std::size_t count, Tally& tally) {
  tally_each(grid, x, count, tally, [](std::size_t, std::size_t, float) HWY_ATTR {});
}

Extent extent(const float* x, std::size_t count) {
  const Floats none = all(kInfinity);
  Floats least = none;
  Floats most = hn::Neg(none);
  Floats step = none;
  const auto take = [&](Floats sample, Floats previous) HWY_ATTR {
    const auto present = finite(sample);
    least = hn::Min(least, hn::IfThenElse(present, sample, none));
    most = hn::Max(most, hn::IfThenElse(present, sample, hn::Neg(none)));
    const Floats difference = hn::Abs(sample - previous);
    step = hn::Min(step, hn::IfThenElse(difference > all(0), difference, none));
  };
  if (count > 0) take(all(x[0]), all(x[0]));
  std::size_t t = 1;
  for (; t + kLanes <= count; t += kLanes) take(load(x + t), load(x + t - 1));
  if (t < count) {
    take(hn::IfThenElse(hn::FirstN(kFloats, count - t), load(x + t), none), load(x + t - 1));
  }
  return {lowest(least), highest(most), lowest(step)};
}

void smooth(const BinValues& counts, float size, std::size_t radius, float floor, float own,
            BinValues& density, BinValues& sensitivity) {
  // exp(-d^2 / 2 size^2) by its recurrence, and the same times d^2 / size^2.
  std::array<float, kMaxKernelRadius + 1> taps;
  std::array<float, kMaxKernelRadius + 1> moments;
  const float inverse_variance = 1 / (size * size);
  float ratio = std::exp(-0.5F * inverse_variance);
  const float ratio_step = ratio * ratio;
  float mass = 1;
  float spread = 0;
  taps[0] = 1;
  for (std::size_t d = 1; d <= radius; ++d, ratio *= ratio_step) {
    taps[d] = taps[d - 1] * ratio;
    moments[d] = taps[d] * static_cast<float>(d * d) * inverse_variance;
    mass += 2 * taps[d];
    spread += 2 * moments[d];
  }

  alignas(64) std::array<float, kBins + 2 * kMaxKernelRadius> padded;
  for (std::size_t b = 0; b < kMaxKernelRadius; b += kLanes) {
    store(all(0), padded.data() + b);
    store(all(0), padded.data() + kMaxKernelRadius + kBins + b);
  }
  float* const middle = padded.data() + kMaxKernelRadius;
  for (std::size_t b = 0; b < kBins; b += kLanes) store(load(counts.data() + b), middle + b);

  constexpr std::size_t kTile = 4;
  for (std::size_t b = 0; b < kBins; b += kTile * kLanes) {
    std::array<Floats, kTile> others{};
    std::array<Floats, kTile> weighted{};
    for (std::size_t v = 0; v < kTile; ++v) others[v] = weighted[v] = all(0);
    for (std::size_t d = 1; d <= radius; ++d) {
      for (std::size_t v = 0; v < kTile; ++v) {
        const float* const at = middle + b + v * kLanes;
        const Floats pair = load(at - d) + load(at + d);
        others[v] = hn::MulAdd(pair, all(taps[d]), others[v]);
        weighted[v] = hn::MulAdd(pair, all(moments[d]), weighted[v]);
      }
    }
    for (std::size_t v = 0; v < kTile; ++v) {
      const std::size_t at = b + v * kLanes;
      const Floats here = load(middle + at);
      store(hn::MulAdd(others[v] + here, all(1 / mass), all(floor)), density.data() + at);
      const Floats held_out = others[v] + hn::Max(here - all(own), all(0));
      store(hn::NegMulAdd(held_out, all(spread / mass), weighted[v]) / (held_out + all(floor * mass)),
            sensitivity.data() + at);
    }
  }
}

void probit_of_cumulative(const BinValues& density, float tail, BinValues& levels) {
  Floats sum = all(0);
  for (std::size_t b = 0; b < kBins; b += kLanes) sum += load(density.data() + b);
  // Integers keep the upper tail as exact as the lower.
  const float scale = (1 << 29) / (total(sum) + 2 * tail);
  alignas(64) std::array<std::int32_t, kBins> halves;
  for (std::size_t b = 0; b < kBins; b += kLanes) {
    const Floats half = load(density.data() + b) * all(scale);
    hn::Store(hn::NearestInt(hn::IfThenElseZero(half < all(1 << 30), half)), kInts, halves.data() + b);
  }
  alignas(64) std::array<std::int32_t, kBins> middles;
  const auto beyond = static_cast<std::uint32_t>(std::min(0x1p29F, std::max(1.0F, 2 * tail * scale)));
  std::uint32_t running = beyond;
  for (std::size_t b = 0; b < kBins; ++b) {
    const auto half = static_cast<std::uint32_t>(halves[b]);
    middles[b] = static_cast<std::int32_t>(running + half);
    running += 2 * half;
  }
  running += beyond;
  const Ints whole = hn::Set(kInts, static_cast<std::int32_t>(running));
  const Floats unit = all(1 / static_cast<float>(running));
  alignas(64) BinValues differences;
  for (std::size_t b = 0; b < kBins; b += kLanes) {
    const Ints sum_below = hn::Load(kInts, middles.data() + b);
    const Floats below = hn::ConvertTo(kFloats, sum_below) * unit;
    const Floats above = hn::ConvertTo(kFloats, whole - sum_below) * unit;
    store(below - above, differences.data() + b);
    store(all(4) * below * above, levels.data() + b);
  }
  // probit = (below - above) p(sqrt(3 - log(4 below above)) - 3), within 1e-4 out to 6.2 sigma.
  for (std::size_t b = 0; b < kBins; b += kLanes) store(all(3) - logarithm(load(&levels[b])), &levels[b]);
  for (std::size_t b = 0; b < kBins; b += kLanes) store(hn::Sqrt(load(&levels[b])) - all(3), &levels[b]);
  for (std::size_t b = 0; b < kBins; b += kLanes) {
    const Floats v = load(&levels[b]);
    const Floats square = v * v;
    const Floats even =
        polynomial(square, 3.23350854F, -0.0563938498F, 0.0583797514F, -0.00303346185F, -0.0015408542F);
    const Floats odd = polynomial(square, 1.69516839F, -0.0379584213F, -0.0271806892F, 0.00659959029F);
    store(load(&differences[b]) * hn::MulAdd(odd, v, even), &levels[b]);
  }
}
