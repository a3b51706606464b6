#include "input.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <stdexcept>

#include "channel_picker.hpp"
#include "console.hpp"
#include "gaussline/stage.hpp"
#include "interrupt.hpp"

namespace gaussline::cli {
namespace {

/// Small enough to stay in the second-level cache from the read to the write.
constexpr double kBlockSamples = 1 << 15;
/// A live pipe's output must not wait long for a block to fill.
constexpr double kStreamBlockS = 0.02;

}  // namespace

void InputOptions::declare(Options& options) {
  options.required("IN", " ", path, "Sound, a table, EDF, BDF, SigMF or raw samples; - is standard input");
  declare_reading(options);
}

void InputOptions::declare_reading(Options& options) {
  options.group("Input");
  options.list(
      "--channels", "LIST", [this](const std::string& item) { channels.push_back(item); },
      "Use these: names, patterns, or indices and ranges from 0 (Fp1,'EXG*',4-7)");
  options.list(
      "--exclude", "LIST", [this](const std::string& item) { excluded.push_back(item); }, "Do not use these");
  options.positive("--rate", "HZ", read.rate_hz, "The input's rate, where it states none or a wrong one");
  options.text("--format", "EXT", read.format,
               "For a pipe or an odd name: wav, csv, edf, f32, cf32, cs16, cu8...");
  options.count("--input-channels", "N", read.input_channels, 1, kMaxChannels,
                "The values in a frame of a raw file, I and Q counted apart");
}

void InputOptions::declare_filters(Options& options) {
  options.group("Filters, applied first");
  options.positive("--highpass", "HZ", filter.highpass_hz, "Take out what is slower than this");
  options.positive("--lowpass", "HZ", filter.lowpass_hz, "Take out what is faster than this");
  options.count("--filter-order", "N", filter.order, 2, kMaxFilterOrder,
                "Of those two Butterworth filters; even (default 4)");
  options.list(
      "--notch", "HZ,...",
      [this](const std::string& item) { filter.notches_hz.push_back(Options::to_positive(item)); },
      "Take out these frequencies, such as mains hum");
  options.positive("--notch-q", "Q", filter.notch_q, "A notch's frequency over its width (default 30)");
}

void InputOptions::declare_filters_and_resampling(Options& options) {
  declare_filters(options);
  options.positive("--resample", "HZ", resample_hz, "Then change the rate to this");
}

bool filters_anything(const FilterConfig& config) noexcept {
  return config.highpass_hz != 0 || config.lowpass_hz != 0 || !config.notches_hz.empty();
}

void as_bad_data(const std::string& path, const std::function<void()>& call) {
  try {
    call();
  } catch (const std::invalid_argument& error) {
    throw std::runtime_error(fmt::format("{}: {}", path, error.what()));
  }
}

Input::Input(const InputOptions& options, Selection selection)
    : options_(options),
      selection_(selection),
      is_stream_(options.path == "-" || std::filesystem::is_other(options.path)),
      reader_(io::open_reader(options.path, options.read)),
      layout_(lay_out(options, selection, reader_->description().channels)) {
  follow_layout();
}

std::vector<io::Channel> Input::working() const {
  return pick(description_.channels, first_channels(layout_.working));
}

void Input::rearrange(const ChannelList& working) {
  ChannelList kept = working;
  for (std::size_t channel = 0; channel < layout_.sources.size(); ++channel) {
    if (selection_ != Selection::kChosen && !lists(working, channel)) kept.push_back(channel);
  }
  const auto renumbered = [&](const ChannelList& order, const ChannelList& among) {
    ChannelList result;
    for (const std::size_t channel : order) {
      if (lists(among, channel)) result.push_back(std::ranges::find(among, channel) - among.begin());
    }
    return result;
  };
  layout_.chosen_order = renumbered(layout_.chosen_order, working);
  layout_.natural_order = renumbered(layout_.natural_order, kept);
  for (std::size_t& channel : kept) channel = layout_.sources[channel];
  layout_.sources = kept;
  layout_.working = working.size();
  follow_layout();
}

void Input::follow_layout() {
  description_ = reader_->description();
  description_.complex &= layout_.sources == first_channels(description_.channels.size());
  description_.channels = pick(description_.channels, layout_.sources);
  add_filter();
  add_resampler();
}

Input::Layout Input::lay_out(const InputOptions& options, Selection selection,
                             const std::vector<io::Channel>& channels) {
  const auto is_signal = [&](std::size_t channel) { return channels[channel].role == io::Role::kSignal; };
  const ChannelList all = first_channels(channels.size());
  const ChannelList excluded = find_channels(options.excluded, channels, "--exclude");
  ChannelList chosen =
      options.channels.empty() ? all : find_channels(options.channels, channels, "--channels");
  std::erase_if(chosen, [&](std::size_t channel) { return lists(excluded, channel); });

  Layout layout;
  const bool signals_only = options.channels.empty() || selection == Selection::kAsRecorded;
  for (const std::size_t channel : chosen) {
    if (signals_only && !is_signal(channel)) {
      layout.passed_over.push_back(channels[channel]);
    } else {
      layout.sources.push_back(channel);
    }
  }
  layout.working = layout.sources.size();
  layout.chosen_order = first_channels(layout.working);
  if (selection == Selection::kChosen) chosen = layout.sources;
  if (chosen.empty() || (layout.working == 0 && selection != Selection::kAsRecorded)) {
    throw std::invalid_argument("no signal channel is left to work on; choose some with --channels");
  }
  for (const std::size_t channel : selection == Selection::kChosenAndRest ? all : chosen) {
    layout.natural_order.push_back(std::ranges::find(layout.sources, channel) - layout.sources.begin());
    if (!lists(layout.sources, channel)) layout.sources.push_back(channel);
  }
  return layout;
}

void Input::add_filter() {
  FilterConfig config = options_.filter;
  if (!filters_anything(config)) return;
  if (layout_.working == 0) throw std::invalid_argument("there is no signal channel to filter");
  config.channels = layout_.working;
  config.rate_hz = description_.require_rate();
  set_filter(Filter(config));
}

void Input::add_resampler() {
  if (!options_.resample_hz || *options_.resample_hz == description_.require_rate()) return;
  ResamplerConfig config{.channels = description_.channels.size(),
                         .input_rate_hz = description_.require_rate(),
                         .output_rate_hz = *options_.resample_hz};
  if (std::abs(std::log(config.output_rate_hz / config.input_rate_hz)) > std::log(kMaxDownsampling)) {
    throw std::invalid_argument(
        fmt::format("--resample can change the rate, {:g} Hz, at most {} times either way",
                    config.input_rate_hz, kMaxDownsampling));
  }
  for (std::size_t channel = 0; channel < config.channels; ++channel) {
    if (description_.channels[channel].role == io::Role::kAuxiliary) config.held_channels.push_back(channel);
  }
  resampler_.emplace(config);
  description_ = description_.resampled(config.output_rate_hz);
}

void Input::reopen() {
  const std::size_t channels = reader_->description().channels.size();
  reader_ = io::open_reader(options_.path, options_.read);
  if (reader_->description().channels.size() != channels) {
    throw std::runtime_error(fmt::format("{} changed while it was being read", options_.path));
  }
}

std::size_t Input::frames_to_read() const {
  const io::Description& recording = reader_->description();
  double frames = kBlockSamples / static_cast<double>(recording.channels.size());
  if (resampler_) frames *= std::min(1.0, *recording.rate_hz / *description_.rate_hz);
  if (is_stream_ && recording.rate_hz) frames = std::min(frames, *recording.rate_hz * kStreamBlockS);
  return static_cast<std::size_t>(std::ceil(frames));
}

std::uint64_t Input::pass(const std::string& activity, const Handler<float>& handle) {
  BlockBuffer buffer;
  return pass_exact(activity,
                    [&](auto block, const io::Extras& extras) { handle(buffer.as_floats(block), extras); });
}

template <class Sample>
std::uint64_t Input::pass_as(const std::string& activity, const Handler<Sample>& handle) {
  using Block = FrameView<Sample>;
  if (passes_++ > 0) reopen();
  filter_ = filter_start_;
  const std::size_t recorded_channels = reader_->description().channels.size();
  const std::size_t block_frames = frames_to_read();
  std::vector<Sample> samples(block_frames * recorded_channels);
  const Block raw = interleaved(samples, recorded_channels);
  std::vector<Sample> resampled_samples(
      resampler_ ? layout_.sources.size() *
                       resampler_->max_output_frames(std::max(block_frames, resampler_->lookahead_frames()))
                 : 0);
  const Block resampled = interleaved(resampled_samples, layout_.sources.size());
  ChannelPicker choose(layout_.sources, recorded_channels);

  std::uint64_t frames_out = 0;
  const auto deliver = [&](Block block, const io::Extras& extras) {
    handle(block, extras);
    frames_out += block.frames();
  };
  {
    ProgressBar progress(activity, reader_->description().frames);
    std::uint64_t frames_in = 0;
    stopped_ = false;
    while (!stopped_ && !interrupted()) {
      const Block block = choose(raw.slice(0, reader_->read(raw)));
      const Block working = leading_channels(block, layout_.working);
      if (filter_) filter_->process(working, working);
      // The read that finds the end may still bring annotations.
      deliver(resampler_ ? resampled.slice(0, resampler_->process(block, resampled)) : block,
              reader_->extras());
      if (block.frames() == 0) break;
      progress.show(frames_in += block.frames());
    }
    if (resampler_) deliver(resampled.slice(0, resampler_->flush(resampled)), {});
  }
  if (passes_ == 1) std::ranges::for_each(reader_->warnings(), warn);
  if (frames_out == 0) {
    throw_if_interrupted();
    throw std::runtime_error(
        fmt::format("{} holds no samples", options_.path == "-" ? "standard input" : options_.path));
  }
  return frames_out;
}

template std::uint64_t Input::pass_as(const std::string&, const Handler<float>&);
template std::uint64_t Input::pass_as(const std::string&, const Handler<double>&);

}  // namespace gaussline::cli
