// What every command that runs a stage over a recording does: load, learn, apply, save and report.
#pragma once

#include <cstddef>
#include <functional>
#include <list>
#include <optional>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

#include "gaussline/stage.hpp"
#include "input.hpp"
#include "output.hpp"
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
  [[nodiscard]] std::vector<io::Channel> working_channels() const;
  /// The same, with their offsets to be put back.
  [[nodiscard]] Results results_in_place() const;
  /// The same, less their units and ranges.
  [[nodiscard]] Results unitless_results() const;
  [[nodiscard]] bool loads() const noexcept { return saved_.has_value(); }

  /// The stage from --load, or a new one. `configure` puts the user's settings into a config.
  template <class Stage>
  Stage make_stage(const auto& configure);

  /// The stage from --load, whatever its channels.
  template <class Stage>
  Stage resume_stage(const auto& configure);

  /// Takes the large offsets, or those of --load, off the stage's channels. `make_stage` does so itself.
  void take_off_offsets(const ChannelList& channels);
  /// A stage's mean, with them put back.
  [[nodiscard]] std::vector<double> with_offsets(std::vector<double> mean) const;

  /// A further file, opened now so that a bad path is refused before the work. Null for an empty path.
  io::OutputFile* side_file(const std::string& path);

  /// Makes the learning passes, `usual_passes` unless --passes is given, then the one that gives the output.
  template <class Stage>
  void run(Stage& stage, const Results& results, std::size_t usual_passes = 0);

  // In place of `run`, for a job that writes its own output.

  using Process = std::function<void(InputView, OutputView)>;
  /// Cuts the block as --block asks.
  void in_pieces(InputView in, OutputView out, const Process& process) const;
  /// Saves the stage, and notes the faults that it has met since it had these counts.
  void conclude(auto& stage, const StreamCounts& before) {
    counts_before_ = before;
    counts_after_first_pass_ = stage.status().counts;
    if (save_file_ != nullptr) save(stage.save());
  }

  /// Makes the files appear, and reports on them and on the stream's faults.
  void finish();

 private:
  void open_output(const Results& results);
  void learn(std::size_t pass, std::size_t passes, const Process& process);
  void apply(const Process& process);
  void process_block(OutputView block, const Process& process) const;
  void check_loaded_channels(std::size_t channels) const;
  void resume_filter();
  [[noreturn]] void refuse_other_settings() const;
  void save(std::vector<std::byte> stage);
  void report_faults() const;

  StageOptions options_;
  std::optional<SavedState> saved_;
  Input input_;
  std::vector<std::string> inputs_;
  std::vector<std::string> outputs_;
  std::vector<double> offsets_;
  std::optional<Output> output_;
  std::size_t result_channels_ = 0;
  std::list<io::OutputFile> side_files_;
  io::OutputFile* save_file_;
  StreamCounts counts_before_;
  StreamCounts counts_after_first_pass_;
};

template <class Stage>
Stage StageJob::make_stage(const auto& configure) {
  take_off_offsets(first_channels(input_.working_channels()));
  if (!saved_) {
    std::remove_cvref_t<decltype(std::declval<Stage>().config())> config{.channels =
                                                                             input_.working_channels()};
    configure(config);
    return Stage(config);
  }
  auto stage = resume_stage<Stage>(configure);
  check_loaded_channels(stage.config().channels);
  return stage;
}

template <class Stage>
Stage StageJob::resume_stage(const auto& configure) {
  auto stage = load_part<Stage>(saved_->stage, options_.load);
  auto wanted = stage.config();
  configure(wanted);
  // New stages' states hold their settings after any rounding, so repeating the first run's options is fine.
  if (Stage(wanted).save() != Stage(stage.config()).save()) refuse_other_settings();
  resume_filter();
  if (options_.freeze || options_.thaw) stage.freeze(options_.freeze);
  return stage;
}

template <class Stage>
void StageJob::run(Stage& stage, const Results& results, std::size_t usual_passes) {
  open_output(results);
  const Process process = [&](InputView in, OutputView out) {
    if (!stage.process(in, out)) throw std::logic_error("a stage refused the shape of its block");
  };
  const std::size_t passes = options_.passes.value_or(usual_passes);
  counts_before_ = stage.status().counts;
  if (passes > 0 && stage.status().frozen) stage.freeze(false);
  for (std::size_t pass = 0; pass < passes; ++pass) {
    learn(pass, passes, process);
    if (pass == 0) counts_after_first_pass_ = stage.status().counts;
  }
  if (passes > 0) stage.freeze();
  apply(process);
  if (passes == 0) counts_after_first_pass_ = stage.status().counts;
  if (save_file_ != nullptr) save(stage.save());
}

}  // namespace gaussline::cli
