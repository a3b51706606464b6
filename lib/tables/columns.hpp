// What the table fits share.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/require.hpp"
#include "gaussline/frames.hpp"

namespace gaussline::tables {

/// A bound on a stored count of rows, so that adding to it cannot overflow.
inline constexpr std::size_t kMostRows = PTRDIFF_MAX;

/// to = (from - offset) * scale, for one column.
template <class Sample>
void read_column(FrameView<const Sample> from, std::size_t column, double offset, double scale,
                 float* to) noexcept {
  const Sample* const x = from.channel(column);
  for (std::size_t t = 0; t < from.frames(); ++t)
    to[t] = static_cast<float>((x[t * from.frame_stride()] - offset) * scale);
}

void require_columns(const auto& rows, std::size_t columns) {
  require_within("the number of columns", rows.channels(), columns, columns);
}

void require_shapes(const auto& in, std::size_t inputs, const auto& out, std::size_t outputs) {
  require_columns(in, inputs);
  require_columns(out, outputs);
  require(in.frames() == out.frames(), "the output must have as many rows as the input");
}

}  // namespace gaussline::tables
