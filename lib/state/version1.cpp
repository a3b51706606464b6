// Each function walks the fields that version 1 wrote for a class, and deals them out to version 2's
// sections. Every size here is version 1's own, and must not follow the code that it once came from.
#include "state/version1.hpp"

#include <cmath>
#include <limits>
#include <optional>
#include <string>

#include "state/envelope.hpp"
#include "state/state.hpp"

namespace gaussline {
namespace version1 {
namespace {

using Bytes = std::span<const std::byte>;

constexpr std::size_t kFloat = 4;
constexpr std::size_t kDouble = 8;
/// Any integer but an int32_t, and any flag.
constexpr std::size_t kWord = 8;
constexpr std::size_t kHistogram = 128 * kFloat;
constexpr std::size_t kTally = 129 * kFloat;
constexpr std::size_t kSpline = 3 * kTally;
constexpr std::size_t kScoreTable = kSpline + kHistogram + kTally + 2 * kFloat + kWord;
constexpr std::size_t kScoreEstimator = kScoreTable + kHistogram + 3 * kFloat + 2 * kWord;
constexpr std::size_t kCurve = kWord + 52 * kFloat;
constexpr std::size_t kHop = 256;
/// Bounds on the counts that are read, so that no product of them overflows.
constexpr std::size_t kMostChannels = 1024;
constexpr std::size_t kMostFrames = std::size_t{1} << 24;

/// One state's fields, and the state that they go to.
class Dealer {
 public:
  explicit Dealer(Bytes bytes) : from_(without_checksum(bytes)) {
    from_(header_);
    from_.check(header_.version == 1);
  }

  [[nodiscard]] const std::string& kind() const noexcept { return header_.kind; }
  Archive& from() noexcept { return from_; }

  void deal(Archive& to, std::size_t bytes) { to.append(from_.take(bytes)); }
  void deal_rest(Archive& to) { deal(to, from_.unread().size()); }
  void skip(std::size_t bytes) { from_.take(bytes); }

  template <class T = std::size_t>
  T read() {
    T value{};
    from_(value);
    return value;
  }

  std::size_t read_count(std::size_t most) {
    std::size_t count = 0;
    from_.within(count, 0, most);
    return count;
  }

  std::size_t deal_count(Archive& to, std::size_t most) {
    std::size_t count = read_count(most);
    to(count);
    return count;
  }

  void finish() const { from_.check(from_.unread().empty()); }

  /// The stage's, if it has stated one.
  double rate_hz = 0;

 private:
  Archive from_;
  StateHeader header_;
};

constexpr std::size_t moments_bytes(std::size_t n) { return (1 + 2 * n + n * n) * kDouble; }

void deal_counts(Dealer& old, State& state) { old.deal(state["counts"], 6 * kWord); }

std::size_t deal_gaussianizer(Dealer& old, State& state) {
  const std::size_t n = old.deal_count(state["settings"], kMostChannels);
  const std::size_t window = old.deal_count(state["settings"], kMostFrames);
  old.deal(state["settings"], kWord);
  deal_counts(old, state);
  old.deal(state["window"], 2 * kWord);
  Archive& scratch = *state.scratch("histograms", 1);
  for (std::size_t c = 0; c < n; ++c) {
    old.deal(state["window"], window * kFloat);
    old.deal(state["kernel sizes"], kFloat);
    old.deal(scratch, kFloat + kHistogram);
    old.deal(state["marginals"], 4 * kFloat + kWord + kSpline);
    old.deal(scratch, 2 * kWord + kTally + 8 * (3 * kFloat + kHistogram));
  }
  return n;
}

void deal_screen(Dealer& old, std::size_t n, Archive& levels, Archive& scratch) {
  old.deal(scratch, 2 * kWord);
  const std::size_t held = old.deal_count(scratch, kHop);
  for (std::size_t c = 0; c < n; ++c) {
    old.deal(levels, 4 * kFloat + kWord);
    old.deal(scratch, held * kFloat);
  }
}

void deal_path(Dealer& old, std::size_t n, State& state, Archive& scratch) {
  deal_screen(old, n, state["levels"], scratch);
  old.deal(scratch, 2 * (n * n + n) * kFloat + 2 * kWord);
  deal_counts(old, state);
}

std::size_t deal_whitener(Dealer& old, State& state) {
  const std::size_t n = old.deal_count(state["settings"], kMostChannels);
  old.deal(state["settings"], 2 * kWord);
  Archive& scratch = *state.scratch("hop", 1);
  deal_path(old, n, state, scratch);
  old.deal(state["moments"], 16 * moments_bytes(n) + kDouble);
  old.deal(state["whitening"], kWord + n * n * kFloat + n * kDouble);
  old.deal(scratch, n * kDouble + kWord);
  old.deal(state["whitening"], n * n * kDouble);
  old.deal(state["moments"], kWord);
  return n;
}

/// The separator's scratch is left behind.
class SeparatorDealer {
 public:
  SeparatorDealer(Dealer& old, State& state) : old_(old), state_(state) {}

  std::size_t deal() {
    Archive& settings = state_["settings"];
    n_ = old_.deal_count(settings, kMostChannels);
    window_ = old_.deal_count(settings, kMostFrames);
    old_.rate_hz = old_.read<double>();
    settings(old_.rate_hz);
    const std::size_t model = old_.deal_count(settings, 2);
    complex_ = old_.deal_count(settings, 1) != 0;
    m_ = old_.deal_count(settings, kMostChannels);
    old_.deal(settings, kWord + kDouble);
    old_.deal(settings, old_.deal_count(settings, kMostChannels) * kHistogram);
    deal_path(old_, n_, state_, dropped_);
    old_.deal(state_["mean"], n_ * kDouble);
    for (std::size_t c = 0; c < n_; ++c) {
      old_.deal(state_["mean"], kDouble);
      old_.skip(3 * kDouble);
    }
    deal_unmixer();
    old_.deal(state_["gains"], m_ * kDouble);
    old_.deal(state_["removal"], m_ * kWord);
    old_.skip(m_ * n_ * (kFloat + kDouble) + (m_ + n_ + 1) * kDouble + n_ * (kFloat + kWord));  // The mender.
    old_.deal(state_["removal"], 2 * kWord);
    if (model == 2) deal_straightener();
    if (model == 1) old_.deal_rest(state_["gaussianizer"]);
    return n_;
  }

 private:
  void deal_unmixer() {
    const std::size_t square = m_ * m_ * kFloat;
    old_.deal(state_["window"], kWord);
    old_.skip(kDouble);
    old_.deal(state_["window"], n_ * (window_ + kHop) * kFloat);
    old_.skip(n_ * 8 * kDouble);
    old_.deal(state_["unmixing"], m_ * n_ * (kFloat + kDouble));
    old_.skip(square + 2 * kFloat);
    // The tracker.
    old_.skip(m_ * (kScoreEstimator + 58 * kFloat + 2 * kWord));
    old_.deal(state_["unmixing"], m_ * kFloat);
    old_.skip(kWord + kFloat + (complex_ ? m_ / 2 * (kScoreTable + 2 * kFloat + kWord) : 0));
    old_.skip(square + (m_ + 1) * kFloat);
    double memory_frames = static_cast<double>(old_.read<float>()) * kHop;
    std::uint64_t age_frames = old_.read<std::uint64_t>() * kHop;
    old_.skip(4 * square + kFloat + kWord);
    // The search, its two trials, its schedule, and the monitors of change.
    old_.skip(11 * kWord + kDouble + moments_bytes(n_) + m_ * n_ * kFloat + square +
              m_ * (7 * kFloat + kWord));
    old_.skip(2 * (m_ * (n_ * kFloat + 2 * kHistogram + 3 * kFloat + 4 * kDouble) + 2 * kDouble));
    old_.skip(5 * kWord + 2 * square + kFloat);
    for (std::size_t i = 0; i < m_; ++i) {
      old_.deal(state_["output moments"], 4 * kDouble);
      old_.skip(kWord);
    }
    old_.skip(4 * square + (4 * m_ + 2) * kFloat + kWord);
    std::uint64_t described_frames = old_.read<std::uint64_t>() * kHop;
    state_["output moments"](described_frames);
    old_.skip(kFloat + 16 * square);
    Archive& evidence = state_["evidence"];
    old_.deal(evidence, kWord);  // The rank.
    old_.skip(kWord);
    old_.deal(evidence, kWord);  // Whether it is locked.
    old_.skip(kWord);
    old_.deal(evidence, kWord);  // The relocks.
    old_.skip(4 * kWord + 2 * kFloat);
    evidence(memory_frames, age_frames);
  }

  void deal_straightener() {
    old_.deal(state_["readings"], 2 * kWord);
    old_.skip(kWord);
    old_.deal(state_["readings"], kWord);
    old_.skip(kWord);
    old_.deal(state_["readings"], 32768 * n_ * kFloat);
    old_.deal(state_["curves"], n_ * kCurve);
    old_.skip(n_ * (25 * kFloat + kCurve) + kWord);
    deal_screen(old_, n_, dropped_, dropped_);
    const std::size_t unknowns = n_ * (25 + n_);
    old_.skip(n_ * (kScoreEstimator + 27 * kFloat) + unknowns * (kDouble + unknowns * kFloat) + 3 * kFloat +
              3 * kWord);
    old_.deal(state_["curves"], kFloat);
    old_.skip(kFloat);
  }

  Dealer& old_;
  State& state_;
  Archive dropped_;
  /// The channels and the outputs.
  std::size_t n_ = 0;
  std::size_t m_ = 0;
  std::size_t window_ = 0;
  bool complex_ = false;
};

std::size_t deal_analyser(Dealer& old, State& state) {
  const std::size_t n = old.deal_count(state["settings"], kMostChannels);
  old.deal(state["settings"], 5 * kWord);
  old.deal(state["settings"], old.deal_count(state["settings"], kMostFrames) * 2 * kWord);
  deal_counts(old, state);
  old.deal_rest(state["statistics"]);
  return n;
}

std::size_t deal_texts(Dealer& old, Archive& to) {
  const std::size_t count = old.deal_count(to, kMostChannels);
  for (std::size_t k = 0; k < count; ++k) old.deal(to, old.deal_count(to, kMostFrames));
  return count;
}

void deal_cell_map(Dealer& old, Archive& to) {
  old.deal(to, 2 * kFloat);
  auto lowest = old.read<std::int32_t>();
  auto highest = old.read<std::int32_t>();
  old.from().check(0 <= lowest && lowest <= highest);
  to(lowest, highest);
  old.deal(to, (static_cast<std::size_t>(highest - lowest) + 1) * 3 * kFloat);
}

void deal_layer(Dealer& old, std::size_t n, Archive& to) {
  for (std::size_t c = 0; c < n; ++c) deal_cell_map(old, to);
  old.deal(to, (2 * n * n + n + 1) * kFloat);
}

void deal_mixture(Dealer& old, std::size_t n, Archive& to) {
  for (std::size_t flows = old.deal_count(to, kMostChannels); flows > 0; --flows) {
    old.deal(to, kFloat);
    for (std::size_t layers = old.deal_count(to, kMostChannels); layers > 0; --layers) deal_layer(old, n, to);
  }
}

void deal_learner(Dealer& old, std::size_t n, std::size_t capacity, State& state, Archive& scratch) {
  old.deal(state["window"], 2 * kWord + n * capacity * kFloat);
  if (old.deal_count(state["model"], 1) != 0) deal_layer(old, n, state["model"]);
  if (old.deal_count(scratch, capacity) == 0) return;
  const std::size_t maps = std::min(old.deal_count(scratch, kMostFrames), n);
  old.deal(scratch, (3 * n + (n + 1) * (n + 1) + n * n) * kDouble);
  for (std::size_t c = 0; c < maps; ++c) deal_cell_map(old, scratch);
}

void deal_calibration(Dealer& old, Archive& to) {
  old.deal(to, kFloat);
  deal_cell_map(old, to);
}

std::size_t deal_density(Dealer& old, State& state) {
  Archive& settings = state["settings"];
  const std::size_t n = old.deal_count(settings, kMostChannels);
  const std::size_t taps = old.deal_count(settings, kMostChannels);
  const std::size_t window = old.deal_count(settings, kMostFrames);
  const std::size_t spacing = old.deal_count(settings, kMostFrames);
  old.from().check(taps > 0);
  old.deal(settings, 5 * kWord);
  deal_texts(old, state["channel names"]);
  deal_counts(old, state);
  old.deal(state["anomalies"], 2 * kWord);
  old.deal(state["mixture"], kWord);
  old.deal(state["taps"], kWord + (taps > 1 ? n * ((taps - 1) * spacing + 256) * kFloat : 0));
  const std::size_t capacity = std::max(std::min<std::size_t>(window, 4096), window / 4);
  Archive& scratch = *state.scratch("refit", 1);
  deal_learner(old, n * taps, capacity, state, scratch);
  old.deal(state["evidence"], kWord);
  old.deal(scratch, 3 * kWord);
  old.deal(state["evidence"], 4 * kWord + kDouble);
  old.deal(scratch, 3 * kWord + 2 * kDouble);
  old.deal(state["calibration"], capacity * kFloat + kWord);
  old.deal(scratch, kWord);
  deal_calibration(old, state["calibration"]);
  old.deal(state["mixture"], kFloat);
  deal_calibration(old, state["mixture"]);
  deal_mixture(old, n * taps, state["mixture"]);
  return n;
}

std::size_t deal_classifier(Dealer& old, State& state) {
  Archive& settings = state["settings"];
  const std::size_t n = old.deal_count(settings, kMostChannels);
  const std::size_t window = old.deal_count(settings, kMostFrames);
  const bool kernels = old.deal_count(settings, 1) != 0;
  old.deal(settings, 3 * kWord);
  deal_texts(old, state["channel names"]);
  const std::size_t classes = deal_texts(old, settings);
  old.deal(settings, old.deal_count(settings, kMostChannels) * kDouble);
  deal_counts(old, state);
  for (std::size_t k = 0; k < classes; ++k) {
    Archive& scratch = *state.scratch("refit", 1);
    old.deal(state["classes"], kWord);
    old.deal(scratch, kWord);
    old.deal(state["classes"], n * 5 * kDouble);
    deal_learner(old, n, window, state, scratch);
    const std::size_t centres = kernels ? old.deal_count(state["kernels"], window) : 0;
    if (centres > 0) old.deal(state["kernels"], n * (1 + centres) * kFloat);
    deal_mixture(old, n, state["mixture"]);
  }
  return n;
}

/// The two table fits left out the lengths that followed from their constants.
void deal_table_map(Dealer& old, Archive& to) {
  for (std::size_t c = old.deal_count(to, old.from().unread().size()); c > 0; --c) {
    std::size_t quantiles = std::min<std::size_t>(old.deal_count(to, SIZE_MAX), 16384);
    old.deal(to, 4 * kDouble);
    std::size_t layers = old.read_count(16);
    to(quantiles);
    old.deal(to, quantiles * kDouble);
    to(layers);
    old.deal(to, layers * (4 * kFloat + kWord + kSpline));
  }
}

void deal_table_ica(Dealer& old, Archive& to) {
  const std::size_t n = old.deal_count(to, kMostChannels);
  const std::size_t m = old.deal_count(to, n);
  old.deal(to, 2 * kWord + 2 * n * kDouble);
  std::size_t held = std::min<std::size_t>(old.deal_count(to, SIZE_MAX), 32768);
  old.deal(to, moments_bytes(n) + 2 * m * n * kDouble);
  to(held);
  old.deal(to, held * n * kFloat);
}

/// Returns a stage's channels, or 0 for anything else.
std::size_t deal_any(Dealer& old, State& state) {
  if (old.kind() == "gaussianizer") return deal_gaussianizer(old, state);
  if (old.kind() == "whitener") return deal_whitener(old, state);
  if (old.kind() == "separator") return SeparatorDealer(old, state).deal();
  if (old.kind() == "analyser") return deal_analyser(old, state);
  if (old.kind() == "density") return deal_density(old, state);
  if (old.kind() == "classifier") return deal_classifier(old, state);
  if (old.kind() == "table map") {
    deal_table_map(old, state["value"]);
  } else if (old.kind() == "table ica") {
    deal_table_ica(old, state["value"]);
  } else {
    old.deal_rest(state[old.kind() == "filter" ? "filter" : "value"]);
  }
  return 0;
}

struct Offset {
  double level = 0;
  /// The channel has had no sample yet, and may still be given an offset.
  bool open = false;
};

void write_offsets(const std::vector<Offset>& offsets, Archive& to) {
  for (Offset offset : offsets) {
    double reach = offset.open ? 0 : std::numeric_limits<double>::infinity();
    std::uint64_t frames = 0;
    to(offset.level, offset.level, reach, frames);
  }
}

struct FilterSettings {
  void serialize(Archive& archive) {
    archive.within(channels, 1, kMostChannels);
    archive(rate_hz, highpass_hz, lowpass_hz);
    archive.within(order, 0, 16);
    archive(notch_q);
    archive.resize(notches_hz, 64);
    archive(notches_hz);
  }

  [[nodiscard]] std::size_t sections() const {
    return (highpass_hz != 0 ? order / 2 : 0) + (lowpass_hz != 0 ? order / 2 : 0) + notches_hz.size();
  }

  std::size_t channels = 0;
  double rate_hz = 0;
  double highpass_hz = 0;
  double lowpass_hz = 0;
  std::size_t order = 0;
  double notch_q = 0;
  std::vector<double> notches_hz;
};

/// A resampler stood between the filter and the stage. This is the like filter for the stage's rate, at rest.
void write_resampled_filter(FilterSettings settings, double rate_hz, Archive& to) {
  settings.rate_hz = rate_hz;
  for (double* const hz : {&settings.highpass_hz, &settings.lowpass_hz}) *hz = *hz < rate_hz / 2 ? *hz : 0;
  std::erase_if(settings.notches_hz, [&](double hz) { return hz >= rate_hz / 2; });
  std::vector<double> memory(2 * settings.channels * settings.sections());
  memory.resize(memory.size() + settings.channels, std::numeric_limits<double>::quiet_NaN());
  to(settings, memory);
}

/// The filter came after the offsets, and now comes before them. So its memory gets them back, as far as a
/// constant reaches. Past a high-pass there is none left to take off.
void deal_filter(Dealer old, double stage_rate_hz, std::vector<Offset>& offsets, Archive& to) {
  FilterSettings settings;
  old.from()(settings);
  const std::size_t n = settings.channels;
  const bool highpass = settings.highpass_hz != 0;
  if (std::abs(stage_rate_hz / settings.rate_hz - 1) > 0.01 && stage_rate_hz > 0) {
    write_resampled_filter(settings, stage_rate_hz, to);
  } else {
    to(settings);
    const auto deal_shifted = [&](std::size_t channel, bool reached) {
      double value = old.read<double>() + (reached && offsets.size() == n ? offsets[channel].level : 0);
      to(value);
    };
    for (std::size_t k = 0, sections = settings.sections(); k < n * sections; ++k) {
      old.deal(to, kDouble);
      deal_shifted(k / sections, !highpass || k % sections == 0);
    }
    for (std::size_t c = 0; c < n; ++c) deal_shifted(c, true);
    old.finish();
  }
  if (highpass) offsets.clear();
}

/// Cuts off the end of `bytes` a state of this kind that follows another.
std::optional<Dealer> cut_appended(Bytes& bytes, const char* kind) {
  Archive start;
  StateHeader header{1, kind};
  start(header);
  const auto found =
      std::find_end(bytes.begin() + 1, bytes.end(), start.written().begin(), start.written().end());
  if (found == bytes.end()) return std::nullopt;
  const Bytes part(found, bytes.end());
  bytes = Bytes(bytes.begin(), found);
  return Dealer(part);
}

/// What Python's wrapper holds after the stage. The opening frames that it kept have been learned from.
std::vector<Offset> read_float64_offsets(Dealer& wrapper, std::size_t channels) {
  const std::size_t opening_frames = wrapper.read_count(kMostFrames);
  std::vector<Offset> offsets(channels);
  for (Offset& offset : offsets) offset.level = wrapper.read<double>();
  for (Offset& offset : offsets) offset.open = wrapper.read<bool>();
  wrapper.skip(opening_frames * channels * kDouble + 2 * kWord);
  wrapper.finish();
  return offsets;
}

std::vector<std::byte> convert(Bytes bytes) {
  std::vector<Offset> offsets;
  if (std::optional<Dealer> part = cut_appended(bytes, "offsets")) {
    offsets.resize(part->read_count(kMostChannels));
    for (Offset& offset : offsets) offset.level = part->read<double>();
    part->finish();
  }
  std::optional<Dealer> filter = cut_appended(bytes, "filter");
  Dealer outer(bytes);
  const bool wrapped = outer.kind() == "float64 stream";
  Dealer old = wrapped ? Dealer(outer.from().take(outer.read())) : outer;
  State state(old.kind());
  const std::size_t channels = deal_any(old, state);
  old.finish();
  if (wrapped) offsets = read_float64_offsets(outer, channels);
  if (filter) deal_filter(*std::move(filter), old.rate_hz, offsets, state["filter"]);
  if (!offsets.empty()) write_offsets(offsets, state["offsets"]);
  return state.finish();
}

}  // namespace
}  // namespace version1

std::vector<std::byte> convert_version1(std::span<const std::byte> bytes) { return version1::convert(bytes); }

}  // namespace gaussline
