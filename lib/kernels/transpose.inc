// Between interleaved frames and rows of channels.

/// Four rows of four become four columns.
template <class Tag>
HWY_INLINE void transpose_quads(Tag tag, const float* from, std::size_t from_stride, float* to,
                                std::size_t to_stride) {
  if constexpr (hn::MaxLanes(Tag{}) == 4) {
    // Unqualified, since the one-lane target does not declare them.
    const hn::Repartition<std::uint64_t, Tag> pairs;
    const auto row = [&](std::size_t k) HWY_ATTR { return hn::LoadU(tag, from + k * from_stride); };
    const auto low_front = hn::BitCast(pairs, InterleaveLower(tag, row(0), row(1)));
    const auto low_back = hn::BitCast(pairs, InterleaveLower(tag, row(2), row(3)));
    const auto high_front = hn::BitCast(pairs, InterleaveUpper(tag, row(0), row(1)));
    const auto high_back = hn::BitCast(pairs, InterleaveUpper(tag, row(2), row(3)));
    hn::StoreU(hn::BitCast(tag, InterleaveLower(pairs, low_front, low_back)), tag, to);
    hn::StoreU(hn::BitCast(tag, InterleaveUpper(pairs, low_front, low_back)), tag, to + to_stride);
    hn::StoreU(hn::BitCast(tag, InterleaveLower(pairs, high_front, high_back)), tag, to + 2 * to_stride);
    hn::StoreU(hn::BitCast(tag, InterleaveUpper(pairs, high_front, high_back)), tag, to + 3 * to_stride);
  } else {
    for (std::size_t k = 0; k < 16; ++k) to[k % 4 * to_stride + k / 4] = from[k / 4 * from_stride + k % 4];
  }
}

void transpose(Rows<const float> from, Rows<float> to, std::size_t rows, std::size_t columns) {
  // The last tile each way steps back over its neighbour, so there are no odd ends.
  const auto tile = [&](std::size_t i, std::size_t j) HWY_ATTR {
    i = std::min(i, rows - 4);
    j = std::min(j, columns - 4);
    transpose_quads(kQuad, from[i] + j, from.stride, to[j] + i, to.stride);
  };
  if (rows > columns) {
    for (std::size_t j = 0; j < columns; j += 4) {
      for (std::size_t i = 0; i < rows; i += 4) tile(i, j);
    }
  } else {
    for (std::size_t i = 0; i < rows; i += 4) {
      for (std::size_t j = 0; j < columns; j += 4) tile(i, j);
    }
  }
}
