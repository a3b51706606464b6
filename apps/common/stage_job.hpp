// What every command that runs a stage over a recording does: load, learn, apply, save and report.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <list>
#include <optional>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "gaussline/recording_separator.hpp"
#include "gaussline/stage.hpp"
#include "input.hpp"
#include "output.hpp"
#include "state_channels.hpp"
#include "state_file.hpp"

namespace gaussline::cli {

struct StageOptions {
  InputOptions input{};
  OutputOptions output{};
  bool keep_unselected = false;
  std::size_t block_frames = kMaxWindowFrames;
  std::optional<std::size_t> passes{};
  std::string save{};
  std::string load{};
  bool freeze = false;
  bool thaw = false;
  /// The output is the input, less some of it. With --freeze it is then filtered only as the options say, so
  /// that what was learned from filtered data can clean the raw recording.
  bool cleans = false;

  void declare(Options& options);
  /// Only saving, loading and the block size.
  void declare_state(Options& options);
};

/// What a stage makes of the working channels.
struct Results {
  std::vector<io::Channel> channels;
  /// Each stands for the channel that it came from, and takes its place in the recording.
  bool one_for_one = true;
};

/// New channels named stem0, stem1 and so on.
[[nodiscard]] Results numbered_results(const std::string& stem, std::size_t count,
                                       const std::string& unit = {});

class StageJob {
 public:
  explicit StageJob(const StageOptions& options);

  [[nodiscard]] const Input& input() const noexcept { return input_; }
  [[nodiscard]] Input& input() noexcept { return input_; }
  /// The input's description, with every file that no output may replace.
  [[nodiscard]] io::Description source() const;
  /// The working channels, less their units and ranges.
  [[nodiscard]] Results unitless_results() const;
  [[nodiscard]] bool loads() const noexcept { return saved_.has_value(); }

  /// The stage from --load, to whose channels and filter the input is then fitted, or a new one. `configure`
  /// puts the user's settings into a config.
  template <class Made>
  Made make_stage(const auto& configure);

  /// A further file, opened now so that a bad path is refused before the work. Null for an empty path.
  io::OutputFile* side_file(const std::string& path);

  /// Has `run` call `look` with the number of frames done, every 256 frames of output, however they arrive.
  void watch(std::function<void(std::uint64_t)> look) { look_ = std::move(look); }

  /// Makes the learning passes, then the one that gives the output. They go through `whole`, if there is one.
  void run(auto& stage, const Results& results, RecordingSeparator* whole = nullptr);

  // In place of `run`, for a job that writes its own output.

  /// Cuts the block as --block asks. `process(in, out)` returns what a stage's does.
  void in_pieces(auto in, auto out, const auto& process) const {
    for (std::size_t first = 0; first < in.frames(); first += options_.block_frames) {
      const std::size_t count = std::min(options_.block_frames, in.frames() - first);
      if (!process(in.slice(first, count), out.slice(first, count)))
        throw std::logic_error("a stage refused the shape of its block");
    }
  }
  /// Saves the stage, and notes the faults that it has met since it had these counts.
  void conclude(auto& stage, const StreamCounts& before) {
    counts_before_ = before;
    counts_after_first_pass_ = stage.status().counts;
    save(stage);
  }

  /// What the stage met in one pass over this input.
  [[nodiscard]] StreamCounts counts() const noexcept;
  /// Makes the files appear, and reports on them and on the stream's faults.
  void finish();

 private:
  void open_output(const Results& results);
  void learn(Stage& stage, RecordingSeparator* whole, std::size_t pass, std::size_t passes);
  void apply(Stage& stage, RecordingSeparator* whole);
  template <class Sample>
  void process_block(FrameView<Sample> block, Stage& stage, RecordingSeparator* whole, bool learning) const;
  template <class Sample>
  void process_watched(FrameView<Sample> block, Stage& stage, RecordingSeparator* whole);
  void resume(Stage& stage);
  [[noreturn]] void refuse_other_settings() const;
  void save(Stage& stage);
  void report_faults() const;

  /// The command's own, which it may go on settling until `run`.
  const StageOptions& options_;
  std::optional<std::vector<std::byte>> saved_;
  Input input_;
  std::vector<std::string> inputs_;
  std::vector<std::string> outputs_;
  std::optional<Output> output_;
  std::size_t result_channels_ = 0;
  std::list<io::OutputFile> side_files_;
  io::OutputFile* save_file_;
  std::function<void(std::uint64_t)> look_;
  std::uint64_t frames_watched_ = 0;
  StreamCounts counts_before_;
  StreamCounts counts_after_first_pass_;
};

template <class Made>
Made StageJob::make_stage(const auto& configure) {
  if (!saved_) {
    std::remove_cvref_t<decltype(std::declval<Made>().config())> config{
        .channels = input_.working_channels(), .channel_names = names_to_save(input_)};
    configure(config);
    return Made(config);
  }
  auto stage = load_stage<Made>(*saved_, options_.load);
  auto wanted = stage.config();
  configure(wanted);
  // New stages' states hold their settings after any rounding, so repeating the first run's options is fine.
  if (Made(wanted).save() != Made(stage.config()).save()) refuse_other_settings();
  resume(stage);
  return stage;
}

void StageJob::run(auto& stage, const Results& results, RecordingSeparator* whole) {
  open_output(results);
  const std::size_t passes = options_.passes.value_or(0);
  counts_before_ = stage.status().counts;
  if (passes > 0) stage.freeze(false);
  for (std::size_t pass = 0; pass < passes; ++pass) {
    learn(stage, whole, pass, passes);
    if (pass == 0) counts_after_first_pass_ = stage.status().counts;
  }
  if (passes > 0) whole == nullptr ? stage.freeze() : whole->finish(passes);
  apply(stage, whole);
  if (passes == 0) counts_after_first_pass_ = stage.status().counts;
  save(stage);
}

}  // namespace gaussline::cli
