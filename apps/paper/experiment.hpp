// What an experiment of `gaussline paper` is. Equations, tables and figures are numbered as in Erdogmus,
// Jenssen, Rao and Principe 2006. docs/papers.md says what each one shows.
#pragma once

#include <cstddef>
#include <random>
#include <string>
#include <vector>

#include "common/line_plot.hpp"

namespace gaussline::cli::paper {

using Random = std::mt19937_64;

struct Table {
  /// What was done, and what the paper says of it.
  std::string caption;
  /// Headings first. The first column is text, and the others are figures.
  std::vector<std::vector<std::string>> rows;
};

struct Findings {
  std::vector<Table> tables;
  std::vector<LinePlot> plots;
};

struct Effort {
  /// The Monte Carlo runs behind each mean.
  std::size_t runs = 0;
  /// Fewer points on the curves that are slow to trace.
  bool quick = false;
};

using Experiment = Findings(Random& random, Effort effort);

Experiment kernel_size_tables;
Experiment parzen_figure;
Experiment classifier_figure;
Experiment homomorphic_ica;
Experiment linear_topology;
Experiment bent_mixtures;
Experiment price_closed_forms;

}  // namespace gaussline::cli::paper
