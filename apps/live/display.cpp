#include "live/display.hpp"

#include <algorithm>
#include <cmath>

namespace gaussline::live {
namespace {

constexpr std::size_t kMostShownChannels = 8;
constexpr double kStatusEveryS = 0.05;
/// Enough for the burst with which the worker catches up after a stall.
constexpr double kDisplayPoolS = 6;
constexpr double kDisplayPollS = 0.02;

std::map<std::string, std::unique_ptr<Panel>> make_panels(const PanelContext& context) {
  std::map<std::string, std::unique_ptr<Panel>> panels;
  panels["scope"] = scope_panel(context);
  panels["marginals"] = marginals_panel(context);
  if (context.info.complex) {
    panels["constellations"] = constellations_panel(context);
  } else {
    panels["scatter"] = scatter_panel(context);
    panels["curves"] = curves_panel(context);
  }
  panels["trend"] = trend_panel(context);
  panels["surprise"] = surprise_panel(context);
  panels["spectrum"] = spectrum_panel(context);
  panels["load"] = load_panel(context);
  return panels;
}

Json describe_separator(const SeparatorStatus& status) {
  Json outputs = Json::array();
  for (const OutputStatus& output : status.outputs)
    outputs.push_back({{"active", output.active}, {"share", output.power_share}});
  return {{"locked", status.locked},
          {"separated", status.separated},
          {"dependence", status.dependence},
          {"outputs", std::move(outputs)}};
}

}  // namespace

Json plot_step(double value, SampleRange range) {
  const double share = (value - range.low) / (static_cast<double>(range.high) - range.low);
  return std::isfinite(share) ? Json(std::lround(kPlotSteps * std::clamp(share, -1.0, 2.0))) : Json();
}

Display::Display(const StreamInfo& info, const Runtime& watched)
    : context_{.info = info, .runtime = watched, .shown = std::min(info.channels.size(), kMostShownChannels)},
      panels_(make_panels(context_)),
      learned_({.status = {.counts = {}, .outputs = std::vector<OutputStatus>(info.channels.size())}}),
      runtime_({.channels = Channels::count(info),
                .result_channels = 0,
                .block_frames = info.block_frames,
                .pool_blocks = info.blocks_in(kDisplayPoolS),
                .poll_s = kDisplayPollS},
               [this](const Block& block) { take(block); }) {}

void Display::show(const Channels& block, Separator& separator) {
  frames_since_status_ += block.all.frames();
  if (frames_since_status_ >= context_.info.frames_in(kStatusEveryS)) {
    learned_.publish([&](Learned& learned) {
      learned.status = separator.status();
      learned.has_curves = separator.config().model == Model::kPostNonlinear;
      for (std::size_t c = 0; learned.has_curves && c < block.inputs.channels(); ++c)
        learned.curves[c] = separator.curve(c);
    });
    frames_since_status_ = 0;
  }
  runtime_.push(block.all);
}

void Display::take(const Block& block) {
  const Learned& learned = learned_.latest();
  context_.separator = learned.status;
  context_.curves.assign(learned.curves.data(),
                         learned.curves.data() + (learned.has_curves ? context_.info.channels.size() : 0));
  for (const auto& [name, panel] : panels_) panel->take(Channels(block.in, context_.info));
}

Json Display::describe() {
  if (runtime_.failed()) runtime_.finish();
  Json frame;
  runtime_.call([&] {
    frame = {{"separator", describe_separator(context_.separator)},
             {"firstShown", context_.first_shown},
             {"shown", context_.shown}};
    for (const auto& [name, panel] : panels_) frame[name] = panel->describe();
  });
  return frame;
}

bool Display::control(const std::string& name, const std::string& value) {
  bool known = name == "first-shown";
  runtime_.call([&] {
    if (known)
      context_.first_shown = cli::Options::to_count(value, 0, context_.info.channels.size() - context_.shown);
    for (const auto& entry : panels_) known |= entry.second->control(name, value);
  });
  return known;
}

void Display::notice(const std::string& name, const std::string& value) {
  runtime_.call([&] {
    for (const auto& entry : panels_) entry.second->notice(name, value);
  });
}

}  // namespace gaussline::live
