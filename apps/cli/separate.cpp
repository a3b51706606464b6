#include <fmt/format.h>

#include <cmath>

#include "commands.hpp"
#include "common/console.hpp"
#include "common/live.hpp"
#include "common/stage_job.hpp"
#include "gaussline/recording_separator.hpp"
#include "known_sources.hpp"
#include "matrix_file.hpp"
#include "separation_summary.hpp"

namespace gaussline::cli {
namespace {

Results sources_of(const Separator& separator, const std::vector<io::Channel>& channels) {
  const std::string& unit = channels[0].unit;
  const bool keeps_unit =
      separator.config().model == Model::kLinear &&
      std::ranges::all_of(channels, [&](const io::Channel& other) { return other.unit == unit; });
  return numbered_results("source", separator.config().components, keeps_unit ? unit : "");
}

void write_curves(io::OutputFile& file, const Separator& separator, const ChannelList& order) {
  file.write("channel,reading,straightened\n");
  for (std::size_t channel = 0; channel < order.size(); ++channel) {
    const SensorCurve& curve = separator.curve(order[channel]);
    for (std::size_t k = 0; k < curve.knots; ++k)
      file.write(fmt::format("{},{},{}\n", channel, curve.readings[k] + curve.offset, curve.values[k]));
  }
}

class Separate : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {"separate", "Split a mixture into independent sources, or take some of them out of it",
            R"(  gaussline separate talkers.wav -o sources.wav
  gaussline separate eeg.edf -o sources.edf --passes 3             find the blink in the summary
  gaussline separate eeg.edf -o clean.edf --passes 3 --remove 0    and take it out
  sox mix.flac -t wav - | gaussline separate - -o - | sox -t wav - first.flac remix 1)"};
  }

  void declare(Options& options) override {
    options.choice(
        "--model", model_, model_names,
        "linear (default); for sensors that bend the mixture, post-nonlinear or the rougher homomorphic");
    options.flag("--complex", complex_, "Neighbouring channels are I and Q, as they are in IQ formats");
    options.list(
        "--source-sample", "FILES",
        [this](const std::string& path) {
          source_files_.push_back({path, false});
        },
        "Each channel is an example of one source; the outputs come in that order");
    options.list(
        "--source-density", "FILES",
        [this](const std::string& path) {
          source_files_.push_back({path, true});
        },
        "The same, from rows of a value and its density; these come after any samples");
    options.count("--components", "N", components_, 1, kMaxMatrixChannels,
                  "Separate only the N strongest principal components");
    options.list(
        "--remove", "LIST", [this](const std::string& item) { removed_.push_back(item); },
        "Write the input less these outputs, numbered as in the summary (0,3-5), or none");
    options.text("--unmixing", "FILE", unmixing_path_, "Write the final B in y = B (x - mean) as CSV");
    options.text("--mixing", "FILE", mixing_path_, "Write the final A in x - mean = A y as CSV");
    options.text("--mean", "FILE", mean_path_, "Write the final mean as CSV");
    options.text("--curves", "FILE", curves_path_, "Write the post-nonlinear model's sensor curves as CSV");
    options.flag("--json", json_, "Also print the summary as JSON, on standard output");
    options_.declare(options);
    options.count("--window", "FRAMES", window_frames_, kMinWindowFrames, kMaxWindowFrames,
                  "Recent frames kept to learn from (default: from the rate and the channels)");
    options.count("--revisits", "N", revisits_, 0, kMaxRevisits,
                  "Old frames learned from again for each new one (default: from the rate)");
    options.value(
        "--learning-highpass", "HZ",
        [this](const std::string& text) { learning_highpass_hz_ = Options::to_number(text); },
        "Learning ignores what is slower, and the outputs keep it (default 1)");
  }

  void run() override {
    for (const std::string& path :
         {options_.output.path, options_.save, unmixing_path_, mixing_path_, mean_path_, curves_path_}) {
      if (json_ && (path == "-" || path == "/dev/stdout"))
        throw std::invalid_argument("--json takes standard output, so no other output can be -");
    }
    const bool removing = !removed_.empty();
    options_.cleans = removing;
    options_.keep_unselected |= removing;
    StageJob job(options_);
    Separator separator = make_separator(job);
    const std::vector<io::Channel> channels = job.input().working();
    const Results sources = sources_of(separator, channels);
    const ChannelList removed = outputs_to_remove(sources);
    if (removing) {
      separator.remove(removed);
    } else {
      separator.stop_removing();
    }
    io::OutputFile* unmixing_file = job.side_file(unmixing_path_);
    io::OutputFile* mixing_file = job.side_file(mixing_path_);
    io::OutputFile* mean_file = job.side_file(mean_path_);
    if (!curves_path_.empty() && separator.config().model != Model::kPostNonlinear)
      throw std::invalid_argument("--curves needs --model post-nonlinear");
    io::OutputFile* curves_file = job.side_file(curves_path_);

    // On a file, cleaning need not wait for a lock.
    if (removing && !job.input().is_stream() && !separator.frozen())
      options_.passes = options_.passes.value_or(1);
    std::optional<RecordingSeparator> whole;
    if (options_.passes > 0U) whole.emplace(separator);
    if (whole && removing) whole->remove(removed);
    RemovalLog log(sources.channels.size());
    const bool watched = removing && !whole;
    if (watched) job.watch([&](std::uint64_t frame) { log.look(separator.status(), frame); });
    job.run(separator, removing ? Results{channels} : sources, whole ? &*whole : nullptr);
    if (watched) log.look(separator.status(), job.counts().frames);
    std::optional<std::vector<std::uint64_t>> jumps;
    if (whole && !whole->steady()) jumps = whole->jumps();

    const ChannelList& order = job.input().chosen_order();
    const ChannelList outputs = first_channels(sources.channels.size());
    write_matrix(unmixing_file, separator.unmixing(), outputs, order);
    write_matrix(mixing_file, separator.mixing(), order, outputs);
    write_matrix(mean_file, separator.mean(), {0}, order);
    if (curves_file != nullptr) write_curves(*curves_file, separator, order);
    job.finish();
    const SeparationSummary summary{.config = separator.config(),
                                    .status = separator.status(),
                                    .counts = job.counts(),
                                    .channels = channels,
                                    .mixing = separator.mixing(),
                                    .to_remove = removed,
                                    .removal = log,
                                    .jumps = jumps};
    say_separation(summary);
    if (json_) print_result(separation_json(summary));
  }

 private:
  Separator make_separator(StageJob& job) const {
    const io::Description& input = job.input().description();
    auto separator = job.make_stage<Separator>([&](SeparatorConfig& config) {
      if (!job.loads()) config.rate_hz = input.require_rate();
      config.model = model_.value_or(config.model);
      config.complex = config.complex || complex_ || (input.complex && !job.loads() && config.channels > 2);
      if (!source_files_.empty()) config.sources = read_distributions(source_files_);
      config.components = components_.value_or(config.components);
      config.window_frames = window_frames_.value_or(config.window_frames);
      if (revisits_) config.revisits = revisits_;
      if (learning_highpass_hz_) config.learning_highpass_hz = learning_highpass_hz_;
    });
    // A rate taken from a time column differs a little from file to file.
    const double learned_hz = separator.config().rate_hz;
    if (std::abs(input.rate_hz.value_or(learned_hz) / learned_hz - 1) > 0.01) {
      warn(fmt::format("{} was learned at {:g} Hz, and the input is at {:g} Hz", options_.load, learned_hz,
                       *input.rate_hz));
    }
    return separator;
  }

  [[nodiscard]] ChannelList outputs_to_remove(const Results& sources) const {
    if (removed_ == std::vector<std::string>{"none"}) return {};
    return find_channels(removed_, sources.channels, "--remove");
  }

  StageOptions options_;
  std::optional<Model> model_;
  bool complex_ = false;
  bool json_ = false;
  std::vector<SourceFile> source_files_;
  std::optional<std::size_t> components_;
  std::optional<std::size_t> window_frames_;
  std::optional<std::size_t> revisits_;
  std::optional<double> learning_highpass_hz_;
  std::vector<std::string> removed_;
  std::string unmixing_path_;
  std::string mixing_path_;
  std::string mean_path_;
  std::string curves_path_;
};

}  // namespace

std::unique_ptr<Command> separate_command() { return std::make_unique<Separate>(); }

}  // namespace gaussline::cli
