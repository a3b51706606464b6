#include "line_plot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "gaussline/io/errors.hpp"

namespace gaussline::cli {
namespace {

constexpr double kPlotWidth = 820;
constexpr double kPlotHeight = 350;
constexpr double kFrameLeft = 72;
constexpr double kFrameRight = kPlotWidth - 32;
constexpr double kFrameTop = 62;
constexpr double kFrameBottom = kPlotHeight - 52;
/// Okabe and Ito's, which readers with any colour vision can tell apart.
constexpr std::array kLineColours{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"};

std::string escaped_for_svg(const std::string& text) {
  std::string escaped;
  for (const char c : io::printable(text)) {
    escaped += c == '&' || c == '<' || c == '>' ? fmt::format("&#{};", int{c}) : std::string(1, c);
  }
  return escaped;
}

std::string svg_text(double x, double y, const std::string& text, const std::string& attributes) {
  return fmt::format("<text x='{:.1f}' y='{:.1f}' {}>{}</text>\n", x, y, attributes, escaped_for_svg(text));
}

struct PlotAxis {
  double low = std::numeric_limits<double>::infinity();
  double high = -low;
  double step = 1;

  void cover(const std::vector<double>& values) {
    for (const double value : values) {
      if (!std::isfinite(value)) continue;
      low = std::min(low, value);
      high = std::max(high, value);
    }
  }

  /// Ticks at 1, 2 or 5 times a power of ten.
  void choose_step(double most_ticks) {
    if (low > high) low = high = 0;
    const double least_span = high == low ? std::max(std::abs(high), 1.0) : 1e-5 * std::abs(high);
    if (high - low < least_span) {
      low -= least_span / 2;
      high += least_span / 2;
    }
    const double rough = (high - low) / most_ticks;
    const double decade = std::pow(10, std::floor(std::log10(rough)));
    for (const double multiple : {10, 5, 2, 1}) {
      if (multiple * decade >= rough) step = multiple * decade;
    }
  }

  [[nodiscard]] std::vector<double> ticks() const {
    std::vector<double> values;
    const double first = std::ceil(low / step - 1e-6);
    for (int k = 0; first + k <= high / step + 1e-6; ++k) values.push_back((first + k) * step);
    return values;
  }

  [[nodiscard]] double pixel(double value, double from, double to) const {
    return std::lerp(from, to, std::clamp((value - low) / (high - low), -1.0, 2.0));
  }
};

std::string svg_axes(const LinePlot& plot, const PlotAxis& x, const PlotAxis& y) {
  std::string grid;
  std::string labels;
  for (const double tick : x.ticks()) {
    const double at = x.pixel(tick, kFrameLeft, kFrameRight);
    grid += fmt::format("M{:.1f} {}V{}", at, kFrameTop, kFrameBottom);
    labels += svg_text(at, kFrameBottom + 18, fmt::format("{:.8g}", tick), "text-anchor='middle'");
  }
  for (const double tick : y.ticks()) {
    const double at = y.pixel(tick, kFrameBottom, kFrameTop);
    grid += fmt::format("M{} {:.1f}H{}", kFrameLeft, at, kFrameRight);
    labels += svg_text(kFrameLeft - 8, at + 4, fmt::format("{:.8g}", tick), "text-anchor='end'");
  }
  return fmt::format("<path d='{}' stroke='#e4e4e4'/>\n<path d='M{} {}V{}H{}' fill='none' stroke='#777'/>\n",
                     grid, kFrameLeft, kFrameTop, kFrameBottom, kFrameRight) +
         labels + svg_text(kFrameLeft, 26, plot.title, "font-size='15' font-weight='bold'") +
         svg_text((kFrameLeft + kFrameRight) / 2, kFrameBottom + 39, plot.x_label, "text-anchor='middle'") +
         svg_text(-(kFrameTop + kFrameBottom) / 2, 20, plot.y_label,
                  "text-anchor='middle' transform='rotate(-90)'");
}

std::string svg_stroke(const std::string& path, const PlotLine& line, std::size_t index) {
  constexpr std::array kStyles{"stroke-width='1.7'", "stroke-width='1.7' stroke-dasharray='6 4'",
                               "stroke-width='6' stroke-opacity='0.3'"};
  return fmt::format("<path d='{}' fill='none' stroke='{}' stroke-linejoin='round' {}/>\n", path,
                     kLineColours[index % kLineColours.size()],
                     kStyles[static_cast<std::size_t>(line.stroke)]);
}

std::string svg_plot(const LinePlot& plot) {
  PlotAxis x;
  PlotAxis y;
  for (const PlotLine& line : plot.lines) {
    x.cover(line.x);
    y.cover(line.y);
  }
  if (plot.y_depth) y.low = std::max(y.low, y.high - *plot.y_depth);
  x.choose_step(10);
  y.choose_step(8);
  y.low = std::floor(y.low / y.step) * y.step;
  y.high = std::ceil(y.high / y.step) * y.step;

  std::string curves;
  std::string legend;
  double key = kFrameLeft;
  for (std::size_t index = 0; index < plot.lines.size(); ++index) {
    const PlotLine& line = plot.lines[index];
    std::string path;
    bool joined = false;
    for (std::size_t k = 0; k < line.x.size(); ++k) {
      const bool shown = std::isfinite(line.x[k]) && std::isfinite(line.y[k]);
      if (shown) {
        path +=
            fmt::format("{}{:.1f} {:.1f}", joined ? 'L' : 'M', x.pixel(line.x[k], kFrameLeft, kFrameRight),
                        y.pixel(line.y[k], kFrameBottom, kFrameTop));
      }
      joined = shown;
    }
    curves += svg_stroke(path, line, index);
    legend += svg_stroke(fmt::format("M{} 44h26", key), line, index) + svg_text(key + 32, 48, line.label, "");
    key += 56 + 6.6 * static_cast<double>(line.label.size());
  }
  return svg_axes(plot, x, y) + legend + "<g clip-path='url(#frame)'>\n" + curves + "</g>\n";
}

}  // namespace

std::string svg_of(const std::vector<LinePlot>& plots) {
  std::string svg = fmt::format(
      "<svg xmlns='http://www.w3.org/2000/svg' width='{0}' height='{1}' viewBox='0 0 {0} {1}' "
      "font-family='sans-serif' font-size='12' fill='#222'>\n<rect width='{0}' height='{1}' fill='#fff'/>\n"
      "<clipPath id='frame'><rect x='{2}' y='{3}' width='{4}' height='{5}'/></clipPath>\n",
      kPlotWidth, kPlotHeight * static_cast<double>(plots.size()), kFrameLeft, kFrameTop - 3,
      kFrameRight - kFrameLeft, kFrameBottom - kFrameTop + 4);
  for (std::size_t k = 0; k < plots.size(); ++k) {
    svg += fmt::format("<g transform='translate(0 {})'>\n{}</g>\n", kPlotHeight * static_cast<double>(k),
                       svg_plot(plots[k]));
  }
  return svg + "</svg>\n";
}

}  // namespace gaussline::cli
