// The server's half of a panel on the page. docs/architecture.md says how to add one.
#pragma once

#include <memory>
#include <nlohmann/json.hpp>
#include <span>
#include <string>

#include "gaussline/runtime.hpp"
#include "gaussline/separator.hpp"
#include "gaussline/views.hpp"
#include "live/feed.hpp"
#include "live/meters/monitors.hpp"

namespace gaussline::live {

using Json = nlohmann::json;

/// A block on its way to the panels, and its parts.
struct Channels {
  Channels(OutputView block, const StreamInfo& info) noexcept
      : all(block),
        inputs(channel_range(block, 0, info.channels.size())),
        outputs(channel_range(block, info.channels.size(), info.channels.size())),
        truth(channel_range(block, 2 * info.channels.size(), info.truth_channels())) {}

  static std::size_t count(const StreamInfo& info) noexcept {
    return 2 * info.channels.size() + info.truth_channels();
  }

  OutputView all;
  OutputView inputs;
  OutputView outputs;
  /// No channels unless the sources are known.
  OutputView truth;
};

/// What every panel may read.
struct PanelContext {
  const StreamInfo& info;
  /// The one that does the separating.
  const Runtime& runtime;
  SeparatorStatus separator{};
  /// One for each channel in the post-nonlinear model, or else none.
  std::vector<SensorCurve> curves{};
  /// The channels on show, when there are too many for all to be.
  std::size_t first_shown = 0;
  std::size_t shown = 0;
};

/// All of it runs on the display's thread, so it may allocate and take its time.
class Panel {
 public:
  explicit Panel(const PanelContext& context) : context_(context) {}
  Panel(const Panel&) = delete;
  Panel& operator=(const Panel&) = delete;
  virtual ~Panel() = default;

  virtual void take(const Channels& block) = 0;
  /// What the page draws. It is asked for only while a page is open.
  [[nodiscard]] virtual Json describe() = 0;
  /// False if the control is not its own. Throws std::invalid_argument for a bad value.
  virtual bool control(const std::string& /*name*/, const std::string& /*value*/) { return false; }
  /// It hears of every control that has been carried out, whosever it was.
  virtual void notice(const std::string& /*name*/, const std::string& /*value*/) {}

 protected:
  const PanelContext& context_;
};

/// The height of a plot, in the whole numbers that are sent.
inline constexpr int kPlotSteps = 1000;

/// From 0 to kPlotSteps across `range`, or null for a missing value.
[[nodiscard]] Json plot_step(double value, SampleRange range);
[[nodiscard]] Json plot_steps(const auto& values, SampleRange range) {
  Json steps = Json::array();
  for (const double value : values) steps.push_back(plot_step(value, range));
  return steps;
}

std::unique_ptr<Panel> scope_panel(const PanelContext& context);
std::unique_ptr<Panel> marginals_panel(const PanelContext& context);
std::unique_ptr<Panel> scatter_panel(const PanelContext& context);
std::unique_ptr<Panel> constellations_panel(const PanelContext& context);
std::unique_ptr<Panel> curves_panel(const PanelContext& context);
std::unique_ptr<Panel> trend_panel(const PanelContext& context);
std::unique_ptr<Panel> surprise_panel(const PanelContext& context);
std::unique_ptr<Panel> spectrum_panel(const PanelContext& context);
std::unique_ptr<Panel> load_panel(const PanelContext& context);

}  // namespace gaussline::live
