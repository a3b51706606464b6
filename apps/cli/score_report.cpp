#include "score_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <tuple>

#include "common/console.hpp"
#include "common/line_plot.hpp"

namespace gaussline::cli {
namespace {

constexpr std::size_t kMostBlamed = 3;
/// An ordinary channel passes this in about one frame in 400.
constexpr float kNotableNats = 4;
constexpr std::size_t kMostStretches = 2048;
constexpr double kPlottedNats = 100;

bool scored(InputView scores, std::size_t t) {
  return scores(t, Density::kLogDensity) != 0 || scores(t, Density::kPValue) != 1;
}

struct TimeUnit {
  double seconds;
  const char* name;
};

TimeUnit unit_for(double duration_s) {
  for (const TimeUnit unit : {TimeUnit{86400, "days"}, TimeUnit{3600, "h"}, TimeUnit{60, "min"}}) {
    if (duration_s >= 5 * unit.seconds) return unit;
  }
  return {1, "s"};
}

}  // namespace

void name_blamed(InputView scores, std::size_t t, const std::vector<std::string>& names,
                 std::string& blamed) {
  const auto nats = [&](std::size_t c) { return scores(t, Density::kFirstBlame + c); };
  std::array<std::size_t, kMostBlamed> worst{};
  blamed.clear();
  if (!scored(scores, t)) return;
  for (std::size_t rank = 0; rank < std::min(kMostBlamed, names.size()); ++rank) {
    float most = -std::numeric_limits<float>::infinity();
    for (std::size_t c = 0; c < names.size(); ++c) {
      if (nats(c) <= most || std::count(worst.data(), worst.data() + rank, c) > 0) continue;
      most = nats(worst[rank] = c);
    }
    if (rank > 0 && most < std::max(kNotableNats, nats(worst[0]) / 2)) return;
    blamed += rank > 0 ? " + " : "";
    blamed += names[worst[rank]];
    if (most < kNotableNats) return;
  }
}

ScoreReport::ScoreReport(std::vector<std::string> names, std::optional<double> rate_hz)
    : names_(std::move(names)), rate_hz_(rate_hz) {}

void ScoreReport::add(InputView scores) {
  for (std::size_t first = 0; first < scores.frames();) {
    if (frames_ == stretches_.size() * stretch_frames_) start_stretch();
    const std::size_t count =
        std::min<std::uint64_t>(scores.frames() - first, stretches_.size() * stretch_frames_ - frames_);
    add_to_stretch(scores.slice(first, count));
    first += count;
    frames_ += count;
  }
}

void ScoreReport::start_stretch() {
  if (stretches_.size() == kMostStretches) {
    for (std::size_t k = 0; k < kMostStretches / 2; ++k) {
      const auto [a, b] = std::pair(stretches_[2 * k], stretches_[2 * k + 1]);
      stretches_[k] = {std::min(a.log_density, b.log_density), std::min(a.p_value, b.p_value)};
    }
    stretches_.resize(kMostStretches / 2);
    stretch_frames_ *= 2;
  }
  stretches_.push_back({std::numeric_limits<float>::infinity(), 1});
}

void ScoreReport::add_to_stretch(InputView scores) {
  Stretch lowest = stretches_.back();
  for (std::size_t t = 0; t < scores.frames(); ++t) {
    const Stretch frame{scores(t, Density::kLogDensity), scores(t, Density::kPValue)};
    if (!scored(scores, t)) continue;
    lowest = {std::min(lowest.log_density, frame.log_density), std::min(lowest.p_value, frame.p_value)};
    anomalies_ += frame.p_value < kAnomalyPValue ? 1 : 0;
    if (std::tie(frame.p_value, frame.log_density) >= std::tie(worst_.p_value, worst_.log_density)) continue;
    worst_ = frame;
    worst_frame_ = frames_ + t;
    if (scores.channels() > Density::kFirstBlame) name_blamed(scores, t, names_, worst_blame_);
  }
  stretches_.back() = lowest;
}

void ScoreReport::say_summary(const DensityStatus& status) const {
  if (status.layers > 0) say(fmt::format("The model has {}", counted(status.layers, "layer")));
  if (status.components > 0) say(fmt::format("The model has {}", counted(status.components, "component")));
  say(fmt::format("Anomalies, with a p-value under {:g}: {} of {}{}", kAnomalyPValue, anomalies_,
                  counted(frames_, "frame"),
                  status.shifts > 0
                      ? fmt::format(", and the model followed {}", counted(status.shifts, "lasting shift"))
                      : ""));
  if (worst_.p_value == 1) return;
  const double time_s = static_cast<double>(worst_frame_) / rate_hz_.value_or(1);
  const TimeUnit unit = unit_for(time_s);
  say(fmt::format("Most surprising: frame {}{}, p = {:.2g}{}", worst_frame_,
                  rate_hz_ ? fmt::format(" ({:g} {})", time_s / unit.seconds, unit.name) : "", worst_.p_value,
                  worst_blame_.empty() ? "" : ", mostly by " + worst_blame_));
}

std::string ScoreReport::svg(const std::string& title) const {
  const std::string label =
      stretch_frames_ == 1 ? "each frame" : fmt::format("the worst of each {} frames", stretch_frames_);
  const TimeUnit unit = unit_for(rate_hz_ ? static_cast<double>(frames_) / *rate_hz_ : 0);
  PlotLine densities{.label = label, .x = {}, .y = {}};
  PlotLine surprises = densities;
  for (std::size_t k = 0; k < stretches_.size(); ++k) {
    densities.x.push_back(static_cast<double>(k * stretch_frames_) / rate_hz_.value_or(1) / unit.seconds);
    densities.y.push_back(stretches_[k].log_density);
    surprises.y.push_back(-std::log10(stretches_[k].p_value));
  }
  surprises.x = densities.x;
  const double threshold = -std::log10(kAnomalyPValue);
  const PlotLine line{
      "anomalies lie above", {0, densities.x.back()}, {threshold, threshold}, Stroke::kDashed};
  const std::string time = rate_hz_ ? fmt::format("Time ({})", unit.name) : "Frame";
  return svg_of({{"Surprise in " + title, time, "-log10 of the p-value", {surprises, line}},
                 {"Log-density", time, "Nats", {densities}, kPlottedNats}});
}

}  // namespace gaussline::cli
