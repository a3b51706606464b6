// Scoring frames under a joint density.

/// Reads the cells of a few samples, and turns them into a vector for each field.
template <class Tag>
HWY_INLINE void read_cells(Tag tag, const CellMap& map, const std::int32_t* indices, float* y,
                           float* log_slopes) {
  if constexpr (hn::MaxLanes(Tag{}) == 4) {
    // Unqualified, since the one-lane target does not declare them.
    const hn::Repartition<std::uint64_t, Tag> pairs;
    const auto cell = [&](std::size_t k) HWY_ATTR {
      return hn::Load(tag, &map.cells[static_cast<std::uint32_t>(indices[k])].intercept);
    };
    const auto first = hn::BitCast(pairs, InterleaveLower(tag, cell(0), cell(1)));
    const auto second = hn::BitCast(pairs, InterleaveLower(tag, cell(2), cell(3)));
    const auto first_logs = hn::BitCast(pairs, InterleaveUpper(tag, cell(0), cell(1)));
    const auto second_logs = hn::BitCast(pairs, InterleaveUpper(tag, cell(2), cell(3)));
    const auto intercepts = hn::BitCast(tag, InterleaveLower(pairs, first, second));
    const auto slopes = hn::BitCast(tag, InterleaveUpper(pairs, first, second));
    hn::StoreU(hn::MulAdd(slopes, hn::LoadU(tag, y), intercepts), tag, y);
    hn::StoreU(hn::BitCast(tag, InterleaveLower(pairs, first_logs, second_logs)), tag, log_slopes);
  } else {
    const Cell& cell = map.cells[static_cast<std::uint32_t>(*indices)];
    *y = cell.intercept + cell.slope * *y;
    *log_slopes = cell.log_slope;
  }
}

bool map_cells(const CellMap& map, const float* x, std::size_t count, float* y, float* log_slopes) {
  alignas(64) std::array<std::int32_t, kChunk> indices;
  const Floats origin = all(map.centre);
  const Floats inverse_scale = all(map.inverse_scale);
  const Ints lowest_cell = hn::Set(kInts, map.lowest - kCellsASide);
  const Ints highest_cell = hn::Set(kInts, map.highest - kCellsASide);
  auto whole = hn::FirstN(kFloats, kLanes);
  for (std::size_t first = 0; first < count; first += kChunk) {
    const std::size_t size = std::min(kChunk, count - first);
    for (std::size_t t = 0; t < size; t += kLanes) {
      const Floats sample = load(x + first + t);
      const auto present = finite(sample);
      const Floats z = (sample - origin) * inverse_scale;
      const Floats distance = hn::Min(hn::Abs(z), all(kFarthestZ));
      const Ints outward = hn::ShiftRight<23 - kOctaveBits>(hn::BitCast(kInts, distance + all(1)) -
                                                            hn::BitCast(kInts, all(1)));
      const Ints cell = hn::Xor(outward, hn::BroadcastSignBit(hn::BitCast(kInts, z)));
      const Ints used =
          hn::IfThenElse(hn::RebindMask(kInts, present), hn::Min(hn::Max(cell, lowest_cell), highest_cell),
                         hn::Set(kInts, kGapCell - kCellsASide));
      hn::Store(used + hn::Set(kInts, kCellsASide), kInts, indices.data() + t);
      store(hn::IfThenElseZero(present, hn::CopySignToAbs(distance, z)), y + first + t);
      whole = hn::And(whole, present);
    }
    for (std::size_t t = 0; t < size; t += kQuadLanes)
      read_cells(kQuad, map, indices.data() + t, y + first + t, log_slopes + first + t);
  }
  return hn::AllTrue(kFloats, whole);
}

void add_rows(Rows<const float> rows, std::size_t row_count, std::size_t count, float constant, float* sums) {
  for (std::size_t t = 0; t < count; t += kLanes) {
    Floats sum = load(sums + t) + all(constant);
    for (std::size_t i = 0; i < row_count; ++i) sum += load(rows[i] + t);
    store(sum, sums + t);
  }
}

void add_normal_logs(Rows<const float> z, std::size_t row_count, std::size_t count, float constant,
                     float* sums) {
  for (std::size_t t = 0; t < count; t += kLanes) {
    Floats squares = all(0);
    for (std::size_t i = 0; i < row_count; ++i) squares = hn::MulAdd(load(z[i] + t), load(z[i] + t), squares);
    store(hn::NegMulAdd(hn::Min(squares, all(1e36F)), all(0.5F), load(sums + t) + all(constant)), sums + t);
  }
}

void add_kernel_exponents(const float* centres, std::size_t count, float x, float inverse_size, float* sums) {
  for (std::size_t j = 0; j < count; j += kLanes) {
    const Floats distance = hn::Min(hn::Abs(load(centres + j) - all(x)) * all(inverse_size), all(kFarthestZ));
    store(hn::NegMulAdd(distance * all(0.5F), distance, load(sums + j)), sums + j);
  }
}

/// For x from -87 to 0, within 3e-7 of itself; 0 below that.
HWY_INLINE Floats decay(Floats x) {
  const auto within = x > all(-87);
  const Floats octaves = hn::IfThenElseZero(within, x) * all(1.44269504F);
  const Ints whole = hn::NearestInt(octaves);
  const Floats rest = polynomial(octaves - hn::ConvertTo(kFloats, whole), 1.0F, 0.693146937F, 0.240223169F,
                                 0.0555083539F, 0.00966684547F, 0.00132167396F);
  return hn::IfThenElseZero(within,
                            hn::BitCast(kFloats, hn::BitCast(kInts, rest) + hn::ShiftLeft<23>(whole)));
}

void decays(const float* x, float shift, float* y, std::size_t count) {
  for (std::size_t t = 0; t < count; t += kLanes)
    store(decay(hn::Min(load(x + t) - all(shift), all(0))), y + t);
}

void logarithms(const float* x, float* y, std::size_t count) {
  for (std::size_t t = 0; t < count; t += kLanes) store(logarithm(load(x + t)), y + t);
}

void add_in_logs(const float* terms, float* sums, std::size_t count) {
  for (std::size_t t = 0; t < count; t += kLanes) {
    const Floats larger = hn::Max(load(terms + t), load(sums + t));
    const Floats smaller = hn::Min(load(terms + t), load(sums + t));
    store(larger + logarithm(all(1) + decay(smaller - larger)), sums + t);
  }
}

void upper_tails(const float* y, float* shares, std::size_t count) {
  for (std::size_t t = 0; t < count; t += kLanes) {
    const Floats size = hn::Min(hn::Abs(load(y + t)), all(12));
    const Floats v = all(1) / hn::MulAdd(size, all(0.3F), all(1));
    const Floats tail =
        decay(size * size * all(-0.5F)) * v *
        polynomial(v, 0.120159163F, 0.112882695F, 0.147440469F, -0.0226945983F, 0.220844823F, -0.0786272847F);
    store(hn::IfThenElse(load(y + t) < all(0), all(1) - tail, tail), shares + t);
  }
}
