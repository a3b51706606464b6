#include "live/pipeline.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "common/stage_job.hpp"
#include "gaussline/views.hpp"

namespace gaussline::live {
namespace {

/// Filling a gap is work too, so without a limit a worker that is too slow would fall ever further behind.
constexpr double kLongestFilledGapS = 10;

}  // namespace

Pipeline::Pipeline(const Feed& feed, const cli::LiveOptions& options)
    : input_file(options.record, feed.info().channels, feed.info()),
      output_file(options.output, cli::numbered_results("source", feed.info().channels.size()).channels,
                  feed.info()),
      feed_(feed),
      info_(feed.info()),
      picker_(info_.picked, info_.carried),
      separator_({.channels = info_.channels.size(),
                  .rate_hz = info_.rate_hz,
                  .model = options.model.value_or(Model::kLinear),
                  .window_frames = options.window_frames,
                  .complex = info_.complex}),
      matcher_(info_.channels.size(), info_.rate_hz),
      scratch_(info_.block_frames * Channels::count(info_)) {}

void Pipeline::process(const Block& block, Display& display) {
  fill_gap(block.gap_frames, display);
  // New curves are learned far sooner afresh than from the old ones.
  if (const std::uint64_t since = feed_.sensors_since();
      since != sensors_since_ && block.first_frame >= since) {
    sensors_since_ = since;
    separator_.reset();
  }
  const std::size_t frames = block.in.frames();
  const Channels scratch(interleaved(scratch_.data(), frames, Channels::count(info_)), info_);
  copy_frames(picker_(block.in), scratch.inputs);
  copy_frames(channel_range(block.in, info_.carried - info_.truth_channels(), info_.truth_channels()),
              scratch.truth);
  separate(scratch, display);
  if (audition_) {
    const OutputView heard = audition_->of_input ? scratch.inputs : scratch.outputs;
    matcher_.process(scratch.inputs, channel_range(heard, audition_->channel, 1), block.out);
  } else {
    fill_frames(block.out, 0);
  }
}

// Lost frames become missing samples: the files keep time, show the gap, and still replay bit for bit.
void Pipeline::fill_gap(std::uint64_t frames, Display& display) {
  for (std::size_t left = std::min<std::uint64_t>(frames, info_.frames_in(kLongestFilledGapS)); left > 0;) {
    const OutputView missing =
        interleaved(scratch_.data(), std::min(left, info_.block_frames), Channels::count(info_));
    fill_frames(missing, std::numeric_limits<float>::quiet_NaN());
    separate(Channels(missing, info_), display);
    left -= missing.frames();
  }
}

void Pipeline::separate(const Channels& block, Display& display) {
  separator_.process(block.inputs, block.outputs);
  input_file.write(block.inputs);
  output_file.write(block.outputs);
  display.show(block, separator_);
}

void Pipeline::remove(const cli::ChannelList& outputs) {
  if (outputs.empty()) {
    separator_.stop_removing();
  } else {
    separator_.remove(outputs);
  }
  matcher_.reset();
}

void Pipeline::swap_separator(Separator& other) noexcept {
  std::swap(separator_, other);
  matcher_.reset();
}

void Pipeline::play(std::optional<Audition> audition) noexcept {
  audition_ = audition;
  matcher_.reset();
}

}  // namespace gaussline::live
