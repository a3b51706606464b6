// What a separator's settings come to: how much it keeps, and how hard it works.
#pragma once

#include <cstddef>
#include <vector>

#include "gaussline/separator.hpp"
#include "ica/source_model.hpp"

namespace gaussline {

/// Throws std::invalid_argument, or fills in every automatic choice.
SeparatorConfig resolve(SeparatorConfig config);

struct Plan : SourcePriors {
  /// `config` has been resolved.
  explicit Plan(const SeparatorConfig& config);

  std::size_t channels;
  double rate_hz;
  /// In cycles a frame.
  double highpass_cycles;
  std::size_t window_hops;
  /// Of an oversampled stream, it may learn from as few as one frame in this many.
  std::size_t longest_stride;
  /// The first search is over this many hops, and each next one over more, up to the longest.
  std::size_t shortest_search_hops;
  std::size_t longest_search_hops;
  /// A search this long that finds nothing better means a lock.
  std::size_t locking_search_hops;
  /// For each new hop.
  std::size_t search_slices;
  std::size_t revisits;
  std::size_t revisits_while_locking;
};

}  // namespace gaussline
