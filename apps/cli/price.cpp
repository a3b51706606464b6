#include "gaussline/price.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <stdexcept>

#include "commands.hpp"
#include "common/console.hpp"
#include "common/output.hpp"
#include "common/state_channels.hpp"
#include "common/state_file.hpp"
#include "common/state_filter.hpp"
#include "gaussline/measurement.hpp"
#include "price_report.hpp"
#include "price_source.hpp"

namespace gaussline::cli {
namespace {

constexpr std::size_t kUsualLags = 64;
/// Adjacent channels need a finer spectrum, or the main channel would leak into them.
constexpr std::size_t kUsualIqLags = 256;
constexpr std::size_t kMaxSweepLevels = 1000;
constexpr std::size_t kTapVectorsOnFiles = 4096;

/// FROM:TO or FROM:TO:STEP.
std::vector<double> drives_in(const std::string& text) try {
  const std::size_t first = text.find(':');
  const std::size_t second = text.find(':', first + 1);
  const double from = Options::to_number(text.substr(0, first));
  const double to =
      Options::to_number(first == std::string::npos ? "" : text.substr(first + 1, second - first - 1));
  const double step = second == std::string::npos ? 1 : Options::to_positive(text.substr(second + 1));
  const double steps = std::floor(std::abs(to - from) / step + 1e-9);
  if (steps >= kMaxSweepLevels) throw std::invalid_argument("too many");
  std::vector<double> drives;
  for (int k = 0; k <= steps; ++k) drives.push_back(from + std::copysign(k * step, to - from));
  return drives;
} catch (const std::invalid_argument&) {
  throw std::invalid_argument(
      fmt::format("FROM:TO or FROM:TO:STEP in dB, with at most {} levels", kMaxSweepLevels));
}

class Price : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {"price", "Predict what a clipper, quantiser, amplifier or other device will do to a signal",
            R"(  gaussline price speech.wav --device clip:0.25 --verify --plot clip.svg
  gaussline price speech.wav --device quantise:8 --sweep -20:20:2 --target-sdr 30
  gaussline price qpsk.cf32 --device saleh --drive -9 --rate 8e6 --bandwidth 1.25e6 --spacing 1.5e6
  gaussline price one-bit.wav --device sign --invert gaussian

Devices, joined by | in quotes; NAME:@FILE.csv takes the numbers from a file:
  sign  clip:LEVEL  quantise:BITS[,FULL_SCALE]  abs  halfwave  tanh[:LEVEL]  poly:C0,C1,...  table:IN,OUT,...
  With memory: fir:H0,H1,...  volterra:x0,-0.1*x0*x1*x2,...  net:TAPS,WEIGHTS...
  Amplifiers: rapp[:SATURATION,SMOOTHNESS]  saleh[:A,B,C,D]  amam:IN,OUT,DEGREES,...)"};
  }

  void declare(Options& options) override {
    options.required("--device", "SPEC", spec_, "The device: see below");
    options.value(
        "--drive", "DB", [this](const std::string& text) { drive_db_ = Options::to_number(text); },
        "Gain in front of the device (default 0)");
    options.count("--lags", "N", lags_, 0, kMaxLags,
                  "The longest lag, which sets the spectra's detail (default 64; IQ 256)");
    options.choice(
        "--method", method_, {"auto", "theorem"},
        "auto (default) is right for any signal; theorem is the paper's, for a small copula misfit");
    options.count("--window", "FRAMES", window_frames_, kMinWindowFrames, kMaxWindowFrames,
                  "Describe only this many frames at the end");
    options.group("Questions");
    options.value(
        "--sweep", "FROM:TO[:STEP]", [this](const std::string& text) { drives_db_ = drives_in(text); },
        "Tabulate these drives, in dB");
    options.value(
        "--target-sdr", "DB", [this](const std::string& text) { target_db_ = Options::to_number(text); },
        "Find the greatest drive that gives this signal-to-distortion ratio");
    options.flag("--verify", verify_, "Also run the device, and compare");
    options.flag("--cross", cross_, "Also predict the correlation between each two channels' outputs");
    options.choice(
        "--invert", invert_, {"gaussian", "laplace", "uniform"},
        "IN is the device's output: find the correlation of a gaussian, laplace or uniform input of rms 1");
    options.flag("--json", json_, "Print JSON");
    options.text("--plot", "FILE.svg", plot_, "Draw the predicted, Gaussian-assumed and measured spectra");
    options.group("IQ");
    options.flag("--complex", complex_, "Neighbouring channels are I and Q, as they are in IQ formats");
    options.positive("--bandwidth", "HZ", bandwidth_hz_,
                     "For adjacent-channel power (default: what holds 99% of the input)");
    options.positive("--spacing", "HZ", spacing_hz_, "From channel to channel (default 1.25 bandwidths)");
    input_options_.declare(options);
    input_options_.declare_filters_and_resampling(options);
    options.group("Learning");
    options.text("--save", "FILE", save_, "Write the statistics at the end");
    options.text("--load", "FILE", load_, "Add this recording to saved statistics");
    options.count("--block", "FRAMES", block_frames_, 1, kMaxWindowFrames,
                  "Process at most this many frames at a time; the result is the same");
  }

  void run() override {
    check_options();
    const Device device = parse_device(spec_, [this](const std::string& path) { return numbers_in(path); });
    Input input(input_options_, Selection::kChosen);
    std::optional<PriceAnalyser> loaded = load_for(input);
    description_ = input.description();
    const PriceConfig config = config_for(device, input);
    PriceAnalyser analyser = loaded ? resumed(*std::move(loaded), config) : PriceAnalyser(config);
    PriceSource source(input, window_frames_, measures());
    inputs_.insert(inputs_.end(), description_.files.begin(), description_.files.end());
    std::optional<io::OutputFile> save_file;
    std::optional<io::OutputFile> plot_file;
    if (!save_.empty()) save_file.emplace(save_, inputs_);
    if (!load_.empty()) inputs_.push_back(load_);
    if (!plot_.empty()) plot_file.emplace(plot_, inputs_);

    source.replay("Analysing", [&](InputView block) {
      for (std::size_t first = 0; first < block.frames(); first += block_frames_)
        analyser.process(block.slice(first, std::min(block_frames_, block.frames() - first)));
    });
    if (save_file) save_file->write(save_with_filter(analyser, input));
    analyser.freeze();
    const std::uint64_t missing = analyser.status().counts.missing_samples;
    if (missing > 0) say(fmt::format("Left out {}", counted(missing, "missing sample")));

    const PriceReport report = report_on(analyser, device, source);
    if (plot_file) plot_file->write(price_plot(report));
    print_result(json_ ? price_json(report) : price_table(report));
    for (auto* file : {&save_file, &plot_file}) {
      if (!*file) continue;
      (*file)->commit();
      say(fmt::format("Wrote {}", (*file)->name()));
    }
  }

 private:
  static void refuse_if(bool wrong, const char* message) {
    if (wrong) throw std::invalid_argument(message);
  }

  [[nodiscard]] bool measures() const { return verify_ || (!plot_.empty() && load_.empty()); }

  void check_options() const {
    refuse_if(invert_ && (verify_ || cross_ || target_db_ || !drives_db_.empty() || !plot_.empty()),
              "--invert does not go with --verify, --cross, --sweep, --target-sdr or --plot");
    refuse_if(!load_.empty() && (verify_ || window_frames_),
              "--verify and --window are about this recording alone, so they do not go with --load");
    refuse_if(plot_ == "-" || save_ == "-",
              "standard output takes the report, so --plot and --save need files");
    require_distinct_outputs({plot_, save_});
  }

  std::vector<double> numbers_in(const std::string& path) {
    Input table({.path = path}, Selection::kAsRecorded);
    inputs_.push_back(path);
    std::vector<double> numbers;
    PriceSource(table, std::nullopt, false).replay("Reading", [&](InputView block) {
      for (std::size_t row = 0; row < block.frames(); ++row) {
        for (const std::size_t column : table.natural_order()) numbers.push_back(block(row, column));
      }
    });
    return numbers;
  }

  [[nodiscard]] std::optional<PriceAnalyser> load_for(Input& input) const {
    if (load_.empty()) return std::nullopt;
    auto analyser = load_stage<PriceAnalyser>(read_state(load_), load_);
    match_channels(analyser, load_, input);
    // Version 1 saved no filter here, so a state without one may well have had this run's.
    hand_over_filter(analyser, load_, input, {.must_match = false});
    return analyser;
  }

  [[nodiscard]] PriceConfig config_for(const Device& device, const Input& input) const {
    PriceConfig config{
        .channels = description_.channels.size(),
        .window_frames = kWholeStream,
        // The theorem's statistics do not hold the output's own correlation, which --invert needs.
        .method = invert_ ? PriceMethod::kAuto : method_.value_or(PriceMethod::kAuto),
        .complex = complex_ || description_.complex,
        .tap_vectors = device.taps() > 1 || !save_.empty() ? kTapVectorsOnFiles : kMinTapVectors,
        .channel_names = names_to_save(input)};
    config.lags = lags_.value_or(config.complex ? kUsualIqLags : kUsualLags) + device.taps() - 1;
    for (std::size_t a = 0; cross_ && a < config.channels; ++a) {
      for (std::size_t b = a + 1; b < config.channels; ++b) config.pairs.push_back({a, b});
    }
    refuse_if(device.needs_iq() && !config.complex,
              "this device has a phase curve, so it needs IQ; see --complex");
    refuse_if(device.taps() > 1 && (config.complex || cross_ || invert_),
              "a device with memory does not go with IQ, --cross or --invert");
    refuse_if(device.taps() > 1 && config.lags >= kMaxLineTaps,
              "--lags and the device's taps can add up to 256 at most");
    refuse_if(cross_ && config.pairs.empty(), "--cross needs two or more channels");
    refuse_if(!config.complex && (bandwidth_hz_ || spacing_hz_),
              "--bandwidth and --spacing are for IQ; see --complex");
    if (bandwidth_hz_ || spacing_hz_) static_cast<void>(description_.require_rate());
    return config;
  }

  [[nodiscard]] PriceAnalyser resumed(PriceAnalyser analyser, const PriceConfig& config) const {
    const PriceConfig& saved = analyser.config();
    if (saved.complex != config.complex || (cross_ && saved.pairs != config.pairs) ||
        (lags_ && saved.lags != config.lags) || (method_ && saved.method != config.method)) {
      throw std::invalid_argument(fmt::format("{} was saved with other settings", load_));
    }
    analyser.freeze(false);
    return analyser;
  }

  PriceReport report_on(const PriceAnalyser& analyser, const Device& device, PriceSource& source) const {
    const PriceSnapshot snapshot = analyser.snapshot();
    const PriceConfig& config = analyser.config();
    PriceReport report{spec_, config.method, drive_db_, snapshot.frames(), description_.rate_hz};
    const std::size_t parts = config.complex ? 2 : 1;
    const Device driven = device.driven(drive_db_);
    for (std::size_t s = 0; s < snapshot.signals(); ++s) {
      std::string name = description_.channels[s * parts].name;
      if (config.complex) name += " + j " + description_.channels[s * parts + 1].name;
      if (!snapshot.ready(s)) throw std::runtime_error(fmt::format("every sample of {} is missing", name));
      SignalReport& signal = report.signals.emplace_back(SignalReport{name, snapshot.model(s)});
      if (invert_) {
        signal.input = SignalModel::standard(*invert_).input_correlation(driven, signal.model.correlation());
        continue;
      }
      predict(signal, device);
      if (!measures()) continue;
      signal.measured = measure(driven, signal.predicted.autocorrelation.size() - 1, [&](const auto& take) {
        source.replay("Running the device", [&](InputView block) {
          take({block.channel(s * parts), block.frames(), parts, block.frame_stride(), 1});
        });
      });
    }
    for (std::size_t k = 0; cross_ && k < config.pairs.size(); ++k) {
      report.pairs.push_back({report.signals[config.pairs[k][0]].name,
                              report.signals[config.pairs[k][1]].name,
                              snapshot.predict_pair(k, driven, driven)});
    }
    return report;
  }

  void predict(SignalReport& signal, const Device& device) const {
    const SignalModel& model = signal.model;
    const SignalModel gaussian = model.gaussian();
    const Device driven = device.driven(drive_db_);
    signal.predicted = model.predict(driven);
    signal.gaussian = gaussian.predict(driven);
    if (json_) signal.tap_sensitivities = model.lag_sensitivities(driven);
    if (model.is_iq()) signal.plan = plan_for(model);
    for (const double drive_db : drives_db_) {
      const Device level = device.driven(drive_db);
      DriveRow& row =
          signal.sweep.emplace_back(DriveRow{drive_db, model.levels(level), gaussian.levels(level)});
      if (signal.plan) row.adjacent = adjacent_power(model.predict(level).spectrum, *signal.plan);
    }
    if (target_db_)
      signal.back_off = {*target_db_, model.drive_for_sdr(device, *target_db_),
                         gaussian.drive_for_sdr(device, *target_db_)};
  }

  [[nodiscard]] std::optional<ChannelPlan> plan_for(const SignalModel& model) const {
    ChannelPlan plan = ChannelPlan::of_width(bandwidth_hz_ ? *bandwidth_hz_ / *description_.rate_hz
                                                           : model.spectrum().occupied_bandwidth());
    if (spacing_hz_) plan.spacing = *spacing_hz_ / *description_.rate_hz;
    if (plan.fits()) return plan;
    refuse_if(
        bandwidth_hz_ || spacing_hz_,
        "--spacing must be at least --bandwidth, and the adjacent channels must end within half the rate");
    return std::nullopt;
  }

  InputOptions input_options_;
  std::string spec_;
  double drive_db_ = 0;
  std::optional<std::size_t> lags_;
  std::optional<PriceMethod> method_;
  std::optional<std::size_t> window_frames_;
  std::vector<double> drives_db_;
  std::optional<double> target_db_;
  bool verify_ = false;
  bool cross_ = false;
  std::optional<StandardMarginal> invert_;
  bool json_ = false;
  std::string plot_;
  bool complex_ = false;
  std::optional<double> bandwidth_hz_;
  std::optional<double> spacing_hz_;
  std::string save_;
  std::string load_;
  std::size_t block_frames_ = kMaxWindowFrames;

  io::Description description_;
  /// The files that no output may replace.
  std::vector<std::string> inputs_;
};

}  // namespace

std::unique_ptr<Command> price_command() { return std::make_unique<Price>(); }

}  // namespace gaussline::cli
