#include "live/session.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <exception>
#include <limits>
#include <sstream>

#include "common/console.hpp"

namespace gaussline::live {
namespace {

constexpr double kPoolS = 4;
constexpr double kPlaybackDelayS = 0.06;
constexpr double kWorkerPollS = 0.01;
/// Of the window that the page may ask for, so that a click cannot exhaust the memory.
constexpr std::size_t kLongestLiveWindowFrames = std::size_t{1} << 17;

std::vector<std::string> models_for(const StreamInfo& info) {
  std::vector<std::string> names = cli::model_names;
  if (info.complex || info.channels.size() > kMaxPostNonlinearChannels)
    names.erase(names.begin() + static_cast<int>(Model::kPostNonlinear));
  return names;
}

}  // namespace

Session::Session(std::unique_ptr<Feed> feed, const cli::LiveOptions& options)
    : options_(options),
      feed_(std::move(feed)),
      info_(feed_->info()),
      pipeline_(*feed_, options),
      runtime_({.channels = info_.carried,
                .result_channels = 1,
                .block_frames = info_.block_frames,
                .pool_blocks = info_.blocks_in(kPoolS),
                .delay_frames = std::max(info_.frames_in(kPlaybackDelayS), 2 * info_.block_frames),
                .poll_s = kWorkerPollS},
               [this](const Block& block) { pipeline_.process(block, display_); }),
      display_(info_, runtime_),
      config_(pipeline_.separator().config()) {
  if (!options.play) return;
  if (*options.play >= info_.channels.size())
    throw std::invalid_argument(
        fmt::format("--play takes an output from 0 to {}", info_.channels.size() - 1));
  play(fmt::format("output:{}", *options.play));
}

void Session::run() {
  Intake intake(runtime_,
                info_.frames_in(options_.duration_s.value_or(std::numeric_limits<double>::infinity())));
  std::exception_ptr first_failure;
  const auto whatever_happens = [&](const auto& step) {
    try {
      step();
    } catch (...) {
      if (!first_failure) first_failure = std::current_exception();
    }
  };
  whatever_happens([&] { feed_->run(intake); });
  whatever_happens([&] { runtime_.finish(); });
  whatever_happens([&] { pipeline_.input_file.commit(); });
  whatever_happens([&] { pipeline_.output_file.commit(); });
  report();
  if (first_failure) std::rethrow_exception(first_failure);
}

void Session::report() const {
  const RuntimeStatus status = runtime_.status();
  if (status.frames == 0) return;
  cli::say(
      fmt::format("Separated {}", cli::describe_extent(info_.channels.size(), status.frames, info_.rate_hz)));
  cli::say(fmt::format("{}; 99.9% of callbacks took under {:.2f} us",
                       cli::counted(status.overruns, "overrun"), status.callback_p999_us));
  if (status.lost_frames == 0) return;
  cli::warn(fmt::format("{} lost, in {} and {} of the device's; the recording marks gaps with NaN",
                        cli::counted(status.lost_frames, "frame"), cli::counted(status.overruns, "overrun"),
                        cli::counted(status.source_gaps, "gap")));
}

std::string Session::describe() {
  Json frame = display_.describe();
  Json names = Json::array();
  for (const io::Channel& channel : info_.channels) names.push_back(channel.name);
  frame["stream"] = {{"label", info_.label},      {"rate", info_.rate_hz},    {"block", info_.block_frames},
                     {"names", std::move(names)}, {"complex", info_.complex}, {"truth", info_.truth},
                     {"controls", info_.controls}};
  const std::lock_guard lock(settings_mutex_);
  frame["settings"] = {{"model", cli::model_names[static_cast<std::size_t>(config_.model)]},
                       {"models", models_for(info_)},
                       {"window", config_.window_frames},
                       {"frozen", frozen_},
                       {"removed", removed_},
                       {"play", speaker_ && !speaker_->failed() ? playing_ : "off"}};
  return frame.dump();
}

void Session::control(const std::string& name, const std::string& value) {
  const std::lock_guard lock(settings_mutex_);
  if (name == "play") {
    play(value);
  } else if (std::ranges::count(info_.controls, name) > 0) {
    feed_->control(name, value);
    if (name == "bend") frozen_ = false;  // The pipeline resets the separator.
  } else if (!control_separator(name, value) && !display_.control(name, value)) {
    throw std::invalid_argument("no such control");
  }
  display_.notice(name, value);
}

bool Session::control_separator(const std::string& name, const std::string& value) {
  SeparatorConfig config = config_;
  if (name == "model") {
    config.model = static_cast<Model>(cli::Options::to_place(value, cli::model_names));
    restart(config);
  } else if (name == "window") {
    config.window_frames = cli::Options::to_count(value, kMinWindowFrames, kLongestLiveWindowFrames);
    restart(config);
  } else if (name == "freeze") {
    frozen_ = cli::Options::to_count(value, 0, 1) == 1;
    runtime_.call([&] { pipeline_.separator().freeze(frozen_); });
  } else if (name == "reset") {
    runtime_.call([&] { pipeline_.separator().reset(); });
    frozen_ = false;
  } else if (name == "remove") {
    remove(value);
  } else {
    return false;
  }
  return true;
}

// The new separator is built, and the old one freed, on this thread and not the worker's.
void Session::restart(const SeparatorConfig& config) {
  Separator other(config);
  config_ = other.config();
  runtime_.call([&] { pipeline_.swap_separator(other); });
  frozen_ = false;
  removed_.clear();
}

void Session::remove(const std::string& list) {
  cli::ChannelList outputs;
  std::istringstream items(list);
  for (std::string item; std::getline(items, item, ',');)
    outputs.push_back(cli::Options::to_count(item, 0, info_.channels.size() - 1));
  runtime_.call([&] { pipeline_.remove(outputs); });
  removed_ = outputs;
}

void Session::play(const std::string& choice) {
  std::optional<Audition> audition;
  if (choice == "off") {
    speaker_.reset();
  } else {
    const std::size_t colon = choice.find(':');
    audition = {.of_input = cli::Options::to_place(choice.substr(0, colon), {"output", "input"}) == 1,
                .channel = cli::Options::to_count(choice.substr(colon + 1), 0, info_.channels.size() - 1)};
    if (!speaker_ || speaker_->failed()) speaker_.emplace(options_.play_device, info_.rate_hz, runtime_);
  }
  runtime_.call([&] { pipeline_.play(audition); });
  playing_ = choice;
}

}  // namespace gaussline::live
