#include "stage_job.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "console.hpp"
#include "interrupt.hpp"
#include "state_filter.hpp"

namespace gaussline::cli {
namespace {

constexpr std::size_t kMaxPasses = 1000;
constexpr std::size_t kFramesPerLook = 256;

std::optional<std::vector<std::byte>> state_to_load(const StageOptions& options) {
  if (options.freeze && options.thaw) throw std::invalid_argument("give --freeze or --thaw, not both");
  if (options.freeze && options.passes > 0U)
    throw std::invalid_argument("--passes learns, which --freeze forbids");
  if (!options.load.empty()) return read_state(options.load);
  if (options.freeze || options.thaw) {
    throw std::invalid_argument(
        "--freeze and --thaw need --load; to learn first and then freeze, use --passes 1");
  }
  return std::nullopt;
}

}  // namespace

void StageOptions::declare(Options& options) {
  input.declare(options);
  output.declare(options);
  options.flag("--keep-unselected", keep_unselected, "Copy the channels that are not used, such as triggers");
  input.declare_filters_and_resampling(options);
  options.group("Learning");
  options.count("--passes", "N", passes, 0, kMaxPasses,
                "Learn from the whole file N times, freeze, then apply");
  declare_state(options);
}

void StageOptions::declare_state(Options& options) {
  options.text("--save", "FILE", save, "Write the state at the end");
  options.text("--load", "FILE", load, "Carry on from a saved state, as if the stream had never stopped");
  options.flag("--freeze", freeze, "Apply the loaded state to this recording without learning");
  options.flag("--thaw", thaw, "Let a state that was saved frozen learn again");
  options.count("--block", "FRAMES", block_frames, 1, kMaxWindowFrames,
                "Process at most this many frames at a time; the output is the same");
}

Results numbered_results(const std::string& stem, std::size_t count, const std::string& unit) {
  Results results{.channels = {}, .one_for_one = false};
  for (std::size_t k = 0; k < count; ++k)
    results.channels.push_back({.name = stem + std::to_string(k), .unit = unit});
  return results;
}

StageJob::StageJob(const StageOptions& options)
    : options_(options),
      saved_(state_to_load(options)),
      input_(options.input, options.keep_unselected ? Selection::kChosenAndRest : Selection::kChosen),
      inputs_(input_.description().files),
      outputs_{options.output.path},
      save_file_(side_file(options.save)) {
  // Only --save may replace the loaded state, and it is open already.
  if (saved_) inputs_.push_back(options.load);
  if (options.passes > 0U && input_.is_stream()) {
    throw std::invalid_argument("--passes reads the input more than once, so it needs a file, not a pipe");
  }
}

io::Description StageJob::source() const {
  io::Description description = input_.description();
  description.files = inputs_;
  return description;
}

Results StageJob::unitless_results() const {
  Results results;
  for (const io::Channel& channel : input_.working()) {
    results.channels.push_back({.name = channel.name, .column = channel.column});
  }
  return results;
}

io::OutputFile* StageJob::side_file(const std::string& path) {
  if (path.empty()) return nullptr;
  outputs_.push_back(path);
  require_distinct_outputs(outputs_);
  return &side_files_.emplace_back(path, inputs_);
}

void StageJob::refuse_other_settings() const {
  throw std::invalid_argument(fmt::format(
      "{} was saved with other settings; leave the stage's options out to use its own", options_.load));
}

void StageJob::resume(Stage& stage) {
  match_channels(stage, options_.load, input_);
  hand_over_filter(stage, options_.load, input_,
                   {.same_stream = !options_.freeze,
                    .must_match = !options_.freeze,
                    .inherits = !(options_.freeze && options_.cleans)});
  if (options_.freeze || options_.thaw) stage.freeze(options_.freeze);
}

void StageJob::open_output(const Results& results) {
  io::Description blocks = source();
  ChannelList order = input_.natural_order();
  result_channels_ = results.channels.size();
  std::ranges::copy(results.channels, blocks.channels.begin());
  if (!results.one_for_one) {
    blocks.complex = false;
    order = first_channels(blocks.channels.size());
    std::erase_if(order,
                  [&](std::size_t k) { return k >= result_channels_ && k < input_.working_channels(); });
  }
  output_.emplace(options_.output, std::move(blocks), order);
}

template <class Sample>
void StageJob::process_block(FrameView<Sample> block, Stage& stage, RecordingSeparator* whole,
                             bool learning) const {
  using Block = FrameView<Sample>;
  in_pieces(leading_channels(block, input_.working_channels()), leading_channels(block, result_channels_),
            [&](Block in, Block out) {
              if (whole == nullptr) return stage.process(in, out);
              return learning ? whole->learn(in) : whole->apply(in, out);
            });
}

template <class Sample>
void StageJob::process_watched(FrameView<Sample> block, Stage& stage, RecordingSeparator* whole) {
  for (std::size_t first = 0; first < block.frames();) {
    const std::size_t count =
        std::min<std::size_t>(block.frames() - first, kFramesPerLook - frames_watched_ % kFramesPerLook);
    process_block(block.slice(first, count), stage, whole, false);
    first += count;
    frames_watched_ += count;
    if (frames_watched_ % kFramesPerLook == 0) look_(frames_watched_);
  }
}

void StageJob::learn(Stage& stage, RecordingSeparator* whole, std::size_t pass, std::size_t passes) {
  input_.pass_exact(
      fmt::format("Learning, pass {} of {}", pass + 1, passes),
      [&](auto block, const io::Extras& /*extras*/) { process_block(block, stage, whole, true); });
  throw_if_interrupted();
}

void StageJob::apply(Stage& stage, RecordingSeparator* whole) {
  BlockBuffer buffer;
  input_.pass_exact("Processing", [&](auto block, const io::Extras& extras) {
    look_ ? process_watched(block, stage, whole) : process_block(block, stage, whole, false);
    // Only the input's own channels have more digits than a float.
    options_.cleans ? output_->write(block, extras) : output_->write(buffer.as_floats(block), extras);
  });
}

void StageJob::save(Stage& stage) {
  if (save_file_ != nullptr) save_file_->write(save_with_filter(stage, input_));
}

void StageJob::finish() {
  if (output_) output_->commit();
  for (io::OutputFile& file : side_files_) {
    file.commit();
    say(fmt::format("Wrote {}", file.name()));
  }
  if (!input_.passed_over().empty()) {
    say(fmt::format("{}, as not signals: {}", options_.keep_unselected ? "Copied unchanged" : "Left out",
                    name_some(input_.passed_over())));
  }
  report_faults();
}

StreamCounts StageJob::counts() const noexcept {
  StreamCounts met = counts_after_first_pass_;
  for (const auto count : {&StreamCounts::frames, &StreamCounts::missing_samples, &StreamCounts::spikes,
                           &StreamCounts::flat_samples, &StreamCounts::recoveries})
    met.*count -= counts_before_.*count;
  return met;
}

void StageJob::report_faults() const {
  std::vector<std::string> faults;
  for (const auto& [count, noun] : {std::pair{&StreamCounts::missing_samples, "missing sample"},
                                    std::pair{&StreamCounts::spikes, "spike"},
                                    std::pair{&StreamCounts::flat_samples, "silent or stuck sample"},
                                    std::pair{&StreamCounts::recoveries, "restart"}}) {
    const std::uint64_t found = counts().*count;
    if (found > 0) faults.push_back(counted(found, noun));
  }
  if (!faults.empty()) say(fmt::format("Coped with {}", fmt::join(faults, ", ")));
}

}  // namespace gaussline::cli
