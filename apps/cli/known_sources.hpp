// Reads what the user knows of the sources' distributions.
#pragma once

#include <numeric>
#include <stdexcept>
#include <string>
#include <vector>

#include "common/input.hpp"
#include "common/interrupt.hpp"
#include "gaussline/source_distribution.hpp"

namespace gaussline::cli {

struct SourceFile {
  std::string path;
  /// It holds a value and a density a row. Otherwise each channel is a sample of one source.
  bool density = false;
};

inline std::vector<SourceDistribution> read_distributions(const std::vector<SourceFile>& files) {
  constexpr std::size_t kMostSamples = std::size_t{1} << 21;
  std::vector<SourceDistribution> distributions;
  for (const SourceFile& file : files) {
    Input input({.path = file.path}, Selection::kChosen);
    std::vector<std::vector<float>> columns(input.working_channels());
    input.pass("Reading", [&](OutputView block, const io::Extras& /*extras*/) {
      for (std::size_t c = 0; c < columns.size(); ++c) {
        for (std::size_t t = 0; t < block.frames(); ++t) columns[c].push_back(block(t, c));
      }
      if (columns.size() * columns[0].size() >= kMostSamples) input.stop();
    });
    throw_if_interrupted();
    if (!file.density) {
      for (const auto& sample : columns) distributions.push_back(SourceDistribution::from_sample(sample));
      continue;
    }
    if (columns.size() > 2) throw std::invalid_argument(file.path + " must hold a value and a density a row");
    // The reader takes evenly spaced values for a time column, and only their evenness matters.
    std::vector<float> evenly(columns[0].size());
    std::iota(evenly.begin(), evenly.end(), 0.0F);
    distributions.push_back(
        SourceDistribution::from_density(columns.size() == 2 ? columns[0] : evenly, columns.back()));
  }
  return distributions;
}

}  // namespace gaussline::cli
