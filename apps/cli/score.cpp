#include <fmt/format.h>

#include <cmath>
#include <filesystem>
#include <limits>

#include "commands.hpp"
#include "common/console.hpp"
#include "common/stage_job.hpp"
#include "gaussline/density.hpp"
#include "result_table.hpp"
#include "score_report.hpp"

namespace gaussline::cli {
namespace {

constexpr std::size_t kWholeInput = std::numeric_limits<std::size_t>::max();

/// The blocks that a model is to be fitted to, which wait to be scored by it.
template <class Sample>
class HeldBlocks {
 public:
  explicit HeldBlocks(std::size_t channels) : channels_(channels) {}

  void add(FrameView<const Sample> block, const io::Extras& extras) {
    if (samples_.size() + block.frames() * channels_ > kMaxWindowSamples) {
      throw std::invalid_argument(
          fmt::format("a model can be trained on at most {} frames of these channels; see --train",
                      kMaxWindowSamples / channels_));
    }
    for (std::size_t t = 0; t < block.frames(); ++t) {
      for (std::size_t c = 0; c < channels_; ++c) samples_.push_back(block(t, c));
    }
    blocks_.emplace_back(block.frames(), extras);
  }

  [[nodiscard]] FrameView<Sample> frames() { return interleaved(samples_, channels_); }

  void replay(const Input::Handler<Sample>& handle) {
    std::size_t first = 0;
    for (const auto& [count, extras] : blocks_)
      handle(frames().slice(std::exchange(first, first + count), count), extras);
  }

 private:
  std::size_t channels_;
  std::vector<Sample> samples_;
  std::vector<std::pair<std::size_t, io::Extras>> blocks_;
};

void warn_of_empty_channels(const auto& frames, const std::vector<std::string>& names) {
  for (std::size_t c = 0; c < names.size(); ++c) {
    std::size_t t = 0;
    while (t < frames.frames() && !std::isfinite(frames(t, c))) ++t;
    if (t == frames.frames())
      warn(fmt::format("{} has no sample in the training frames, so it is not scored", names[c]));
  }
}

class Score : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {"score", "Give each frame its log-density, a p-value, and the channels to blame",
            R"(  gaussline score pump.csv -o scores.csv --plot scores.svg
  gaussline score healthy.csv -o /dev/null --train all --save pump.gaussline
  gaussline score today.csv -o scores.csv --load pump.gaussline)"};
  }

  void declare(Options& options) override {
    options.value(
        "--train", "FRAMES",
        [this](const std::string& text) {
          train_frames_ =
              text == "all" ? kWholeInput : Options::to_count(text, kMinDensityFrames, kMaxWindowSamples);
        },
        "Learn from the first frames, or from all, then freeze and score every frame");
    options.count("--layers", "K", layers_, 1, kMaxLayers,
                  "Fit up to K layers of Gaussianize-and-rotate, to --train's frames or else all");
    options.count("--components", "K", components_, 1, kMaxComponents,
                  "Or fit a mixture of up to K local models");
    options.count("--taps", "N", taps_, 1, kMaxMatrixChannels,
                  "Score each frame together with N - 1 earlier ones");
    options.count("--tap-spacing", "FRAMES", tap_spacing_frames_, 1, kMaxTapSpanFrames,
                  "Between those (default 1)");
    options.flag("--unordered", unordered_, "The rows are in no time order, so a trend in them is not drift");
    options.group("Without --train, the model follows the stream");
    options.count("--window", "FRAMES", window_frames_, kMinWindowFrames, kMaxWindowFrames,
                  "The recent frames that it describes (default 16384)");
    options.choice("--anomalies", anomalies_, {"learn", "skip"},
                   "learn (default) from anomalies too, or skip them until they last");
    options.count("--shift", "FRAMES", shift_frames_, 1, kMaxWindowFrames,
                  "This many anomalies close together are a new level (default 256)");
    options_.input.declare(options);
    options_.output.declare(options);
    options.flag("--blame", blame_columns_, "Add a column of each channel's blame, in nats");
    options.text("--plot", "FILE.svg", plot_path_, "Draw the scores over time");
    options_.input.declare_filters_and_resampling(options);
    options.group("Learning");
    options_.declare_state(options);
  }

  void run() override {
    if (!options_.load.empty() && train_frames_)
      throw std::invalid_argument("give --train or --load, not both");
    if (options_.load.empty() && (layers_ || components_))
      train_frames_ = train_frames_.value_or(kWholeInput);
    StageJob job(options_);
    io::OutputFile* const plot = job.side_file(plot_path_);
    auto density = job.make_stage<Density>([this](DensityConfig& config) { configure(config); });
    if (options_.thaw && density.status().frozen)
      throw std::invalid_argument("--thaw: layers and components cannot follow a stream");
    const std::vector<std::string> names = names_of(job.input().working());
    io::Description source = job.source();
    if (!options_.input.resample_hz)
      std::ranges::copy(job.input().passed_over(), std::back_inserter(source.channels));
    const bool blames =
        blame_columns_ || io::TableWriter::writes(options_.output.path, options_.output.format);
    const std::size_t width = Density::kFirstBlame + (blames ? names.size() : 0);
    ResultTable table(options_.output, source, result_columns(names), width);
    ScoreReport report(names, job.input().description().rate_hz);

    BlockBuffer buffer;
    const auto score = [&]<class Sample>(FrameView<Sample> block, const io::Extras& extras) {
      const auto numbers = buffer.room<Sample>(block.frames(), width);
      job.in_pieces(block, numbers, [&](auto in, auto out) { return density.process(in, out); });
      const OutputView scores = buffer.as_floats(numbers);
      report.add(scores);
      table.write(scores, extras);
    };
    const StreamCounts before = density.status().counts;
    job.input().gives_doubles() ? read<double>(job.input(), density, score)
                                : read<float>(job.input(), density, score);
    // With --save, the rest may come in the next piece.
    if (!density.status().ready && options_.save.empty()) {
      throw std::runtime_error(fmt::format("{} has too few frames with samples to learn a density from: {}",
                                           options_.input.path, density.status().counts.frames));
    }

    if (plot != nullptr) plot->write(report.svg(std::filesystem::path(options_.input.path).filename()));
    job.conclude(density, before);
    table.commit();
    job.finish();
    report.say_summary(density.status());
  }

 private:
  void configure(DensityConfig& config) const {
    config.window_frames = window_frames_.value_or(config.window_frames);
    config.taps = taps_.value_or(config.taps);
    config.tap_spacing_frames = tap_spacing_frames_.value_or(config.tap_spacing_frames);
    config.anomalies = anomalies_.value_or(config.anomalies);
    config.shift_frames = shift_frames_.value_or(config.shift_frames);
    config.time_ordered &= !unordered_;
    config.layers = layers_.value_or(config.layers);
    config.components = components_.value_or(config.components);
  }

  [[nodiscard]] ResultTable::Columns result_columns(const std::vector<std::string>& names) const {
    const auto name = [names](InputView scores, std::size_t t, std::string& blamed) {
      name_blamed(scores, t, names, blamed);
    };
    ResultTable::Columns columns{{"log_density", "p_value"}, "blame", Density::kFirstBlame, name};
    for (std::size_t c = 0; blame_columns_ && c < names.size(); ++c)
      columns.numbers.push_back("blame_" + names[c]);
    return columns;
  }

  /// Hands every block to `score`, once any training is done.
  template <class Sample>
  void read(Input& input, Density& density, const Input::Handler<Sample>& score) const {
    std::optional<HeldBlocks<Sample>> held;
    if (train_frames_) held.emplace(density.config().channels);
    const auto train = [&] {
      const auto frames = held->frames().slice(0, std::min(held->frames().frames(), *train_frames_));
      as_bad_data(options_.input.path, [&] { density.fit(frames); });
      warn_of_empty_channels(frames, names_of(input.working()));
      held->replay(score);
      held.reset();
    };
    const std::uint64_t frames =
        input.pass_as<Sample>("Scoring", [&](FrameView<Sample> block, const io::Extras& extras) {
          if (!held) return score(block, extras);
          held->add(block, extras);
          if (held->frames().frames() >= *train_frames_) train();
        });
    if (held && *train_frames_ != kWholeInput) {
      throw std::runtime_error(
          fmt::format("--train asks for {} frames, but {} has only {}; --train all takes them all",
                      *train_frames_, options_.input.path, frames));
    }
    if (held) train();
  }

  StageOptions options_;
  std::optional<std::size_t> train_frames_;
  std::optional<std::size_t> layers_;
  std::optional<std::size_t> components_;
  std::optional<std::size_t> taps_;
  std::optional<std::size_t> tap_spacing_frames_;
  std::optional<std::size_t> window_frames_;
  std::optional<Anomalies> anomalies_;
  std::optional<std::size_t> shift_frames_;
  bool unordered_ = false;
  bool blame_columns_ = false;
  std::string plot_path_;
};

}  // namespace

std::unique_ptr<Command> score_command() { return std::make_unique<Score>(); }

}  // namespace gaussline::cli
