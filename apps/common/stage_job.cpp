#include "stage_job.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "console.hpp"
#include "interrupt.hpp"

namespace gaussline::cli {
namespace {

constexpr std::size_t kMaxPasses = 1000;

std::optional<SavedState> state_to_load(const StageOptions& options) {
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

std::string filter_options(const std::optional<Filter>& filter) {
  if (!filter) return "no filter";
  const FilterConfig& config = filter->config();
  std::string text;
  if (config.highpass_hz > 0) text += fmt::format("--highpass {} ", config.highpass_hz);
  if (config.lowpass_hz > 0) text += fmt::format("--lowpass {} ", config.lowpass_hz);
  if (!config.notches_hz.empty()) text += fmt::format("--notch {} ", fmt::join(config.notches_hz, ","));
  if (config.order != FilterConfig{}.order) text += fmt::format("--filter-order {} ", config.order);
  if (config.notch_q != FilterConfig{}.notch_q) text += fmt::format("--notch-q {} ", config.notch_q);
  return fmt::format("{}at {:.9g} Hz", text, config.rate_hz);
}

}  // namespace

void StageOptions::declare(Options& options) {
  input.declare(options);
  output.declare(options);
  options.flag("--keep-unselected", keep_unselected, "Copy the channels that are not used, such as triggers");
  input.declare_filters(options);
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

std::vector<io::Channel> StageJob::working_channels() const {
  return pick(input_.description().channels, first_channels(input_.working_channels()));
}

Results StageJob::results_in_place() const {
  Results results{working_channels()};
  for (std::size_t c = 0; c < results.channels.size(); ++c)
    results.channels[c].added_offset = input_.taken_off(c);
  return results;
}

Results StageJob::unitless_results() const {
  Results results;
  for (const io::Channel& channel : working_channels()) {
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

void StageJob::take_off_offsets(const ChannelList& channels) {
  offsets_ = saved_ ? saved_->offsets : input_.large_offsets(channels);
  input_.take_off(channels, offsets_);
}

std::vector<double> StageJob::with_offsets(std::vector<double> mean) const {
  for (std::size_t c = 0; c < mean.size(); ++c) mean[c] += input_.taken_off(c);
  return mean;
}

void StageJob::check_loaded_channels(std::size_t channels) const {
  if (channels == input_.working_channels()) return;
  throw std::invalid_argument(fmt::format("{} was saved for {}, but the input has {}; see --channels",
                                          options_.load, counted(channels, "channel"),
                                          input_.working_channels()));
}

void StageJob::refuse_other_settings() const {
  throw std::invalid_argument(fmt::format(
      "{} was saved with other settings; leave the stage's options out to use its own", options_.load));
}

void StageJob::resume_filter() {
  std::optional<Filter> saved;
  if (!saved_->filter.empty()) saved = load_part<Filter>(saved_->filter, options_.load);
  const std::string then = filter_options(saved);
  const std::string now = filter_options(input_.filter());
  if (then != now) {
    const std::string mismatch =
        fmt::format("{} was saved with {}, and this run has {}", options_.load, then, now);
    if (!options_.freeze) throw std::invalid_argument(mismatch);
    warn(mismatch);
  }
  // A frozen state is being applied to another recording, where the old filter's memory would be a click.
  if (saved && !options_.freeze) input_.resume_filter(saved_->filter);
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

void StageJob::in_pieces(InputView in, OutputView out, const Process& process) const {
  for (std::size_t first = 0; first < in.frames(); first += options_.block_frames) {
    const std::size_t count = std::min(options_.block_frames, in.frames() - first);
    process(in.slice(first, count), out.slice(first, count));
  }
}

void StageJob::process_block(OutputView block, const Process& process) const {
  in_pieces(leading_channels(block, input_.working_channels()), leading_channels(block, result_channels_),
            process);
}

void StageJob::learn(std::size_t pass, std::size_t passes, const Process& process) {
  input_.pass(fmt::format("Learning, pass {} of {}", pass + 1, passes),
              [&](OutputView block, const io::Extras& /*extras*/) { process_block(block, process); });
  throw_if_interrupted();
}

void StageJob::apply(const Process& process) {
  input_.pass("Processing", [&](OutputView block, const io::Extras& extras) {
    process_block(block, process);
    output_->write(block, extras);
  });
}

void StageJob::save(std::vector<std::byte> stage) {
  SavedState state{.stage = std::move(stage), .offsets = offsets_};
  if (input_.filter()) state.filter = input_.filter()->save();
  write_state(*save_file_, state);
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

void StageJob::report_faults() const {
  std::vector<std::string> faults;
  for (const auto& [count, noun] : {std::pair{&StreamCounts::missing_samples, "missing sample"},
                                    std::pair{&StreamCounts::spikes, "spike"},
                                    std::pair{&StreamCounts::flat_samples, "silent or stuck sample"},
                                    std::pair{&StreamCounts::recoveries, "restart"}}) {
    const std::uint64_t found = counts_after_first_pass_.*count - counts_before_.*count;
    if (found > 0) faults.push_back(counted(found, noun));
  }
  if (!faults.empty()) say(fmt::format("Coped with {}", fmt::join(faults, ", ")));
}

}  // namespace gaussline::cli
