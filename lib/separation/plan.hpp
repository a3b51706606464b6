// What a separator's settings come to: how much it keeps, and how hard it works.
#pragma once

#include <cstddef>
#include <vector>

#include "gaussline/separator.hpp"
#include "kernels/kernels.hpp"

namespace gaussline {

/// Throws std::invalid_argument, or fills in every automatic choice.
SeparatorConfig resolve(SeparatorConfig config);

struct Plan {
  /// `config` has been resolved.
  explicit Plan(const SeparatorConfig& config);

  std::size_t channels;
  std::size_t outputs;
  /// At audio rates the sources' spectra and levels are used. Slower streams do better without.
  bool sound;
  /// The matrix is refined from outside, along with the sensors' curves.
  bool steered;
  bool complex;
  /// A histogram for each output, or none.
  std::vector<BinValues> known;
  /// Each output is scored by its prediction error. That would blur a constellation, or a known shape.
  bool predicts;
  std::size_t window_hops;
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
