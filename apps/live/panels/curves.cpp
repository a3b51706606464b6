// Each sensor's curve as the post-nonlinear model has learned it and, on the scene, as it is.
#include <algorithm>

#include "live/panel.hpp"
#include "scenes/stirred_scene.hpp"

namespace gaussline::live {
namespace {

Json drawn_curve(const auto& values, SampleRange across, const auto& readings, SampleRange up) {
  return {{"x", plot_steps(values, across)}, {"y", plot_steps(readings, up)}};
}

class CurvesPanel : public Panel {
 public:
  using Panel::Panel;

  void take(const Channels& /*block*/) override {}

  Json describe() override {
    const bool truth_known = std::ranges::count(context_.info.controls, "bend") > 0;
    Json sensors = Json::array();
    for (std::size_t sensor = context_.first_shown; sensor < context_.first_shown + context_.shown; ++sensor)
      sensors.push_back(truth_known ? beside_truth(sensor) : alone(sensor));
    return {{"bend", bend_percent_}, {"sensors", std::move(sensors)}};
  }

  void notice(const std::string& name, const std::string& value) override {
    if (name == "bend") bend_percent_ = bend_of(value);
  }

 private:
  static constexpr std::size_t kPoints = 41;
  static constexpr float kReach = 2.5 * StirredScene::kLevel;

  [[nodiscard]] bool learned(std::size_t sensor) const {
    return sensor < context_.curves.size() && context_.curves[sensor].knots >= 2;
  }

  [[nodiscard]] Json alone(std::size_t sensor) const {
    if (!learned(sensor)) return Json::object();
    const SensorCurve& curve = context_.curves[sensor];
    const auto values = std::span(curve.values).first(curve.knots);
    const auto readings = std::span(curve.readings).first(curve.knots);
    return {{"learned", drawn_curve(values, {values.front(), values.back()}, readings,
                                    {readings.front(), readings.back()})}};
  }

  [[nodiscard]] Json beside_truth(std::size_t sensor) const {
    std::vector<double> values;
    std::vector<double> readings;
    for (std::size_t k = 0; k < kPoints; ++k) {
      values.push_back(kReach * (2 * static_cast<double>(k) / (kPoints - 1) - 1));
      readings.push_back(
          StirredScene::reading(sensor, static_cast<double>(bend_percent_) / 100, values.back()));
    }
    const SampleRange across{-kReach, kReach};
    const SampleRange up{static_cast<float>(readings.front()), static_cast<float>(readings.back())};
    Json both = {{"truth", drawn_curve(values, across, readings, up)}};
    if (!learned(sensor)) return both;
    const CurveMatch match = match_curve(context_.curves[sensor], values, readings);
    both["learned"] = drawn_curve(match.values, across, readings, up);
    both["error"] = match.error;
    return both;
  }

  std::size_t bend_percent_ = 0;
};

}  // namespace

std::unique_ptr<Panel> curves_panel(const PanelContext& context) {
  return std::make_unique<CurvesPanel>(context);
}

}  // namespace gaussline::live
