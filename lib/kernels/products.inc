// Matrix products in register tiles. Eigen's are fixed to one instruction set when they are compiled, and
// allocate for large sizes.

template <class T>
using TagOf = hn::CappedTag<T, kPadding>;

/// Calls `tile(first, size)` over a range, with `size` a constant: kLargest while that fits, then less.
template <std::size_t kLargest, class Tile>
HWY_INLINE void in_tiles(std::size_t first, std::size_t end, Tile tile) {
  for (; first + kLargest <= end; first += kLargest)
    tile(first, std::integral_constant<std::size_t, kLargest>{});
  if constexpr (kLargest > 1) in_tiles<kLargest / 2>(first, end, tile);
}

template <std::size_t kRows, std::size_t kVectors, class T>
HWY_INLINE void multiply_tile(Rows<T> c, Rows<const T> a, Rows<const T> b, std::size_t depth) {
  constexpr TagOf<T> kTag;
  constexpr std::size_t kWidth = hn::MaxLanes(kTag);
  std::array<hn::Vec<TagOf<T>>, kRows * kVectors> sums{};
  for (auto& sum : sums) sum = hn::Zero(kTag);
  for (std::size_t k = 0; k < depth; ++k) {
    HWY_UNROLL(4)
    for (std::size_t i = 0; i < kRows; ++i) {
      const auto weight = hn::Set(kTag, a[i][k]);
      HWY_UNROLL(4)
      for (std::size_t v = 0; v < kVectors; ++v) {
        sums[i * kVectors + v] =
            hn::MulAdd(weight, hn::LoadU(kTag, b[k] + v * kWidth), sums[i * kVectors + v]);
      }
    }
  }
  HWY_UNROLL(8)
  for (std::size_t s = 0; s < sums.size(); ++s)
    hn::StoreU(sums[s], kTag, c[s / kVectors] + s % kVectors * kWidth);
}

template <class T>
void multiply(Rows<T> c, Rows<const T> a, Rows<const T> b, std::size_t rows, std::size_t depth,
              std::size_t columns) {
  constexpr std::size_t kWidth = hn::MaxLanes(TagOf<T>{});
  in_tiles<4>(0, rows, [&](std::size_t i, auto height) HWY_ATTR {
    in_tiles<2>(0, (columns + kWidth - 1) / kWidth, [&](std::size_t v, auto vectors) HWY_ATTR {
      multiply_tile<height, vectors, T>({c[i] + v * kWidth, c.stride}, {a[i], a.stride},
                                        {b.data + v * kWidth, b.stride}, depth);
    });
  });
}

template <std::size_t kRows, std::size_t kColumns, class T>
HWY_INLINE void dots_tile(Rows<T> c, Rows<const T> a, Rows<const T> b, std::size_t depth) {
  constexpr TagOf<T> kTag;
  std::array<hn::Vec<TagOf<T>>, kRows * kColumns> sums{};
  for (auto& sum : sums) sum = hn::Zero(kTag);
  for (std::size_t k = 0; k < depth; k += hn::MaxLanes(kTag)) {
    HWY_UNROLL(4)
    for (std::size_t i = 0; i < kRows; ++i) {
      const auto left = hn::LoadU(kTag, a[i] + k);
      HWY_UNROLL(4)
      for (std::size_t j = 0; j < kColumns; ++j) {
        sums[i * kColumns + j] = hn::MulAdd(left, hn::LoadU(kTag, b[j] + k), sums[i * kColumns + j]);
      }
    }
  }
  HWY_UNROLL(8)
  for (std::size_t s = 0; s < sums.size(); ++s) {
    c[s / kColumns][s % kColumns] += hn::GetLane(hn::SumOfLanes(kTag, sums[s]));
  }
}

template <class T>
void add_dots(Rows<T> c, Rows<const T> a, Rows<const T> b, std::size_t rows, std::size_t depth,
              std::size_t columns, bool lower) {
  in_tiles<4>(0, rows, [&](std::size_t i, auto height) HWY_ATTR {
    in_tiles<2>(0, lower ? i + height : columns, [&](std::size_t j, auto width) HWY_ATTR {
      dots_tile<height, width, T>({c[i] + j, c.stride}, {a[i], a.stride}, {b[j], b.stride}, depth);
    });
  });
}

float dot(const float* a, const float* b, std::size_t count) {
  Floats sum = all(0);
  for (std::size_t t = 0; t < count; t += kLanes) sum += load(a + t) * load(b + t);
  return total(sum);
}
