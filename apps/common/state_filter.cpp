#include "state_filter.hpp"

#include <fmt/format.h>

#include <cmath>
#include <optional>
#include <stdexcept>

#include "console.hpp"

namespace gaussline::cli {
namespace {

std::string filter_options(const std::optional<Filter>& filter) {
  if (!filter || !filters_anything(filter->config())) return "no filter";
  const FilterConfig& config = filter->config();
  std::string text;
  if (config.highpass_hz > 0) text += fmt::format("--highpass {} ", config.highpass_hz);
  if (config.lowpass_hz > 0) text += fmt::format("--lowpass {} ", config.lowpass_hz);
  if (!config.notches_hz.empty()) text += fmt::format("--notch {} ", fmt::join(config.notches_hz, ","));
  if (config.order != FilterConfig{}.order) text += fmt::format("--filter-order {} ", config.order);
  if (config.notch_q != FilterConfig{}.notch_q) text += fmt::format("--notch-q {} ", config.notch_q);
  return fmt::format("{}at {:.9g} Hz", text, config.rate_hz);
}

/// The like filter for another rate, at rest, less whatever that rate cannot hold.
std::optional<Filter> at_rate(FilterConfig config, double rate_hz) {
  const auto too_high = [&](double hz) { return hz >= rate_hz / 2; };
  config.rate_hz = rate_hz;
  if (too_high(config.highpass_hz)) config.highpass_hz = 0;
  if (too_high(config.lowpass_hz)) config.lowpass_hz = 0;
  std::erase_if(config.notches_hz, too_high);
  return filters_anything(config) ? std::optional(Filter(config)) : std::nullopt;
}

std::optional<Filter> filter_for_stage(const Input& input) {
  if (!input.filter() || input.description().rate_hz == input.recorded_rate_hz()) return input.filter();
  return at_rate(input.filter()->config(), input.description().require_rate());
}

/// A rate taken from a time column differs a little from file to file, and a file may have none.
bool suits(const Filter& filter, std::optional<double> rate_hz) {
  return !rate_hz || std::abs(*rate_hz / filter.config().rate_hz - 1) <= 0.01;
}

/// Gives the input the saved filter, or else the like one for its rate. False if the stage would then hear
/// another filter than it did.
bool inherit(const Filter& saved, Input& input) {
  if (suits(saved, input.recorded_rate_hz())) {
    input.set_filter(saved);
    return true;
  }
  if (const auto like = at_rate(saved.config(), *input.recorded_rate_hz())) input.set_filter(*like);
  return suits(saved, input.description().rate_hz);
}

}  // namespace

void hand_over_filter(Stage& stage, const std::string& origin, Input& input, const FilterRules& rules) {
  std::optional<Filter> saved;
  if (stage.filter() != nullptr) saved = *stage.filter();
  stage.set_filter(std::nullopt);
  if (saved && !rules.same_stream) saved->reset();
  if (saved && !input.filter() && rules.inherits && inherit(*saved, input)) return;

  const std::string then = filter_options(saved);
  const std::string now = filter_options(filter_for_stage(input));
  // Version 1 saved the filter at the input's rate, even if that was then resampled.
  if (then == filter_options(input.filter())) {
    if (saved && input.filter()) input.set_filter(*saved);
  } else if (then != now) {
    const std::string mismatch = fmt::format("{} was saved with {}, and this run has {}", origin, then, now);
    if (rules.must_match) throw std::invalid_argument(mismatch);
    warn(mismatch);
  }
}

std::vector<std::byte> save_with_filter(Stage& stage, const Input& input) {
  stage.set_filter(filter_for_stage(input));
  std::vector<std::byte> state = stage.save();
  stage.set_filter(std::nullopt);
  return state;
}

}  // namespace gaussline::cli
