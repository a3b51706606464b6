#include <algorithm>
#include <bit>
#include <cmath>

#include "base/require.hpp"
#include "dsp/stage_core.hpp"
#include "gaussline/price.hpp"
#include "price/delay_line.hpp"
#include "price/lag_sums.hpp"
#include "price/triple_buffer.hpp"

namespace gaussline {
namespace {

constexpr std::string_view kAnalyserName = "analyser";
/// A step has a cost however short its hop is, so steps come no closer than this if the window allows.
constexpr std::size_t kLeastFramesAStep = 2;
constexpr std::size_t kLongestHop = 65'536;
constexpr std::size_t kStepsALine = 4;
constexpr std::size_t kMaxReservoirSamples = std::size_t{1} << 26;

PriceConfig validated(const PriceConfig& config) {
  require_within("channels", config.channels, 1, kMaxChannels);
  require_within("lags", config.lags, 0, kMaxLags);
  if (config.window_frames != kWholeStream)
    require_within("the window in frames", config.window_frames, kMinWindowFrames, kMaxWindowFrames);
  require(config.method == PriceMethod::kAuto || config.method == PriceMethod::kTheorem, "unknown method");
  require(config.channels % parts_of(config) == 0, "I and Q need an even number of channels");
  require_within("tap vectors", config.tap_vectors, kMinTapVectors, kMaxTapVectors);
  require_within("(channels + 2 x pairs) x (lags + 64)",
                 (config.channels + 2 * config.pairs.size()) * (config.lags + 64), 1, kMaxLagRows);
  require_within("channels x tap vectors x taps",
                 config.channels * config.tap_vectors * std::min(config.lags + 1, kMaxLineTaps), 1,
                 kMaxReservoirSamples);
  for (const auto& [a, b] : config.pairs) {
    require(!config.complex && config.lags > 0, "pairs need real channels and at least one lag");
    require(a != b && std::max(a, b) < config.channels,
            "a pair must name two different channels of the stream");
  }
  return config;
}

std::vector<DelayLine> lines_for(const PriceConfig& config, std::size_t longest_hop) {
  std::vector<DelayLine> lines;
  for (std::size_t s = 0; s < config.channels / parts_of(config); ++s)
    lines.emplace_back(config, longest_hop);
  return lines;
}

std::vector<LagSums> links_for(const PriceConfig& config) {
  std::vector<LagSums> links;
  for (std::size_t s = 0; s < config.channels / parts_of(config); ++s) links.emplace_back(config, s, s);
  for (const auto& [a, b] : config.pairs) {
    links.emplace_back(config, a, b);
    links.emplace_back(config, b, a);
  }
  return links;
}

std::size_t count_missing(const float* samples, std::size_t stride, std::size_t count) {
  if (stride == 1 && count > kPadding && std::isfinite(kernels().deviations(samples, 0, count).sum)) return 0;
  std::size_t missing = 0;
  for (std::size_t t = 0; t < count; ++t) missing += std::isfinite(samples[t * stride]) ? 0 : 1;
  return missing;
}

}  // namespace

void serialize(Archive& archive, PriceConfig& config) {
  archive.within(config.channels, 1, kMaxChannels);
  archive.within(config.lags, 0, kMaxLags);
  archive.within(config.tap_vectors, 0, kMaxTapVectors);
  archive(config.window_frames, config.method, config.complex);
  std::size_t pairs = config.pairs.size();
  archive.within(pairs, 0, kMaxLagRows);
  config.pairs.resize(pairs);
  archive(config.pairs);
  const std::size_t planes = keeps_table(config) ? (config.channels + 2 * pairs) * (config.lags + 1) : 0;
  archive.expect_bytes(config.channels * sizeof(Spline) / 4 + planes * kTablePlane * sizeof(double));
}

struct PriceAnalyser::Impl final : StageCore {
  using Statistics = PriceSnapshot::Statistics;

  explicit Impl(const PriceConfig& settings)
      : StageCore(kAnalyserName, settings.channels, settings.channels, settings.channel_names),
        config(settings),
        longest_hop(config.window_frames == kWholeStream ? kLongestHop
                                                         : std::min(config.window_frames / 2, kLongestHop)),
        lines(lines_for(config, longest_hop)),
        links(links_for(config)),
        least_spread(std::bit_ceil(kLeastFramesAStep * steps_a_hop())),
        shortest_hop(std::min(2 * least_spread, longest_hop)),
        lag_scratch(config),
        published([this] { return first_statistics(); }) {}

  /// With all the memory that later ones will need.
  [[nodiscard]] Statistics first_statistics() const {
    Statistics statistics{config};
    statistics.signals.resize(lines.size());
    statistics.links.resize(links.size());
    for (SignalStatistics& signal : statistics.signals) signal.cells.reserve(kMaxHistogramCells);
    report(statistics);
    return statistics;
  }

  void report(Statistics& statistics) const {
    for (std::size_t s = 0; s < lines.size(); ++s) lines[s].report(statistics.signals[s]);
    for (std::size_t k = 0; k < links.size(); ++k) links[k].report(statistics.links[k]);
  }

  [[nodiscard]] std::size_t hop_frames() const noexcept {
    return static_cast<std::size_t>(std::clamp<std::uint64_t>(learned, shortest_hop, longest_hop));
  }
  [[nodiscard]] std::size_t steps_a_hop() const noexcept {
    return kStepsALine * lines.size() + links.size() * links.front().slices();
  }

  void take_step(std::size_t step) noexcept {
    Statistics& draft = published.draft();
    if (step >= kStepsALine * lines.size()) {
      const std::size_t slice = step - kStepsALine * lines.size();
      const std::size_t link = slice / links.front().slices();
      return links[link].add(slice % links.front().slices(), lines, keep, lag_scratch, draft.links[link]);
    }
    DelayLine& line = lines[step / kStepsALine];
    switch (step % kStepsALine) {
      case 0:
        return line.survey(keep, histogram_scratch, counts);
      case 1:
        return line.transform();
      case 2:
        return line.sample_taps(keep);
      default:
        return line.report(draft.signals[step / kStepsALine]);
    }
  }

  /// Works on the held hop until no more than `steps` are left.
  void work_down_to(std::size_t steps) noexcept {
    while (steps_left > steps) {
      take_step(steps_a_hop() - steps_left);
      if (--steps_left == 0) publish();
    }
  }

  void publish() noexcept {
    published.draft().frames = learned;
    published.publish();
  }

  void publish_all() {
    report(published.draft());
    publish();
  }

  void turn_over() noexcept {
    work_down_to(0);
    for (DelayLine& line : lines) line.turn_over(head);
    keep = config.window_frames == kWholeStream
               ? 1
               : std::exp(-static_cast<double>(head) / static_cast<double>(config.window_frames));
    learned += head;
    head = 0;
    steps_left = steps_a_hop();
  }

  void learn(InputView in) noexcept {
    for (std::size_t done = 0; done < in.frames();) {
      const std::size_t count = std::min(in.frames() - done, hop_frames() - head);
      for (std::size_t s = 0; s < lines.size(); ++s)
        lines[s].push(in.slice(done, count), s * parts_of(config), head);
      done += count;
      head += count;
      // The last hop's work ends halfway through this one, or later in a short one.
      const std::size_t spread = std::clamp(least_spread, hop_frames() / 2, hop_frames());
      if (steps_left > 0)
        work_down_to(head < spread ? round_up(steps_a_hop() * (spread - head), spread) / spread : 0);
      if (head == hop_frames()) turn_over();
    }
  }

  void run(InputView in, OutputView out) noexcept override {
    if (in.frames() == 0) return;
    counts.frames += in.frames();
    for (std::size_t c = 0; c < in.channels(); ++c)
      counts.missing_samples += count_missing(in.channel(c), in.frame_stride(), in.frames());
    if (frozen) {
      for (DelayLine& line : lines) line.break_off();
    } else {
      learn(in);
    }
    for (std::size_t c = 0; c < out.channels(); ++c) {
      for (std::size_t t = 0; t < in.frames(); ++t) out(t, c) = std::isfinite(in(t, c)) ? in(t, c) : 0;
    }
  }

  [[nodiscard]] bool can_give(std::size_t channels) const noexcept override {
    return channels == 0 || channels == inputs();
  }
  [[nodiscard]] Inlet::Manner manner() const noexcept override {
    return {.watched = false, .input_units = true};
  }

  void forget() noexcept override {
    for (DelayLine& line : lines) line.reset();
    for (LagSums& link : links) link.reset();
    learned = head = steps_left = 0;
    publish_all();
  }

  void about_to_freeze(bool freezing) noexcept override {
    if (freezing && head > 0) turn_over();
    work_down_to(0);
  }

  void save_settings(Archive& archive) override {
    work_down_to(0);
    archive(config);
  }

  void serialize(State& state) override {
    Archive& archive = state["statistics"];
    archive(learned);
    archive.within(head, 0, frozen ? 0 : hop_frames() - 1);
    for (DelayLine& line : lines) line.serialize(archive, head);
    archive(links);
    if (archive.loading()) publish_all();
  }

  PriceConfig config;
  std::size_t longest_hop;
  std::vector<DelayLine> lines;
  std::vector<LagSums> links;
  /// The fewest frames that the work on a hop should be spread over.
  std::size_t least_spread;
  std::size_t shortest_hop;
  PriceStatus status;
  /// The frames in finished hops, and in the one that is filling.
  std::uint64_t learned = 0;
  std::size_t head = 0;
  // Of the work on the held hop, which ends before a state is saved.
  std::size_t steps_left = 0;
  double keep = 1;
  HistogramScratch histogram_scratch;
  LagScratch lag_scratch;
  TripleBuffer<Statistics> published;
};

PriceAnalyser::PriceAnalyser(const PriceConfig& config)
    : Stage(std::make_unique<Impl>(validated(config))), impl_(&static_cast<Impl&>(StageCore::of(*this))) {}

bool PriceAnalyser::process(InputView in) noexcept {
  return process(in, OutputView(nullptr, in.frames(), 0, 0, 0));
}

const PriceStatus& PriceAnalyser::status() noexcept { return impl_->status = {counts(), frozen()}; }

PriceAnalyser PriceAnalyser::load(std::span<const std::byte> state) {
  return StageCore::load<PriceAnalyser, PriceConfig>(kAnalyserName, state);
}

const PriceConfig& PriceAnalyser::config() const noexcept { return impl_->config; }

PriceSnapshot PriceAnalyser::snapshot() const {
  return PriceSnapshot(std::make_shared<const Impl::Statistics>(impl_->published.newest()));
}

}  // namespace gaussline
