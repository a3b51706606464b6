// Line plots as SVG.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace gaussline::cli {

enum class Stroke { kSolid, kDashed, kWide };

struct PlotLine {
  std::string label;
  std::vector<double> x;
  /// A value that is not finite leaves a gap.
  std::vector<double> y;
  /// A wide line is pale, so that the others show through it.
  Stroke stroke = Stroke::kSolid;
};

/// Lines take their colours from their order. All text is escaped.
struct LinePlot {
  std::string title;
  std::string x_label;
  std::string y_label;
  std::vector<PlotLine> lines{};
  /// The axis reaches no further than this below the greatest y.
  std::optional<double> y_depth{};
};

/// One plot above another.
[[nodiscard]] std::string svg_of(const std::vector<LinePlot>& plots);

}  // namespace gaussline::cli
