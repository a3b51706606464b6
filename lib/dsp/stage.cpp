#include "gaussline/stage.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

#include "base/require.hpp"
#include "dsp/stage_core.hpp"
#include "kernels/flush_denormals.hpp"

namespace gaussline {
namespace {

constexpr std::size_t kMostListedNames = 20;

std::string list_of(std::span<const std::string> names) {
  std::string list;
  for (const std::string& name : names.first(std::min(names.size(), kMostListedNames)))
    list += (list.empty() ? "'" : ", '") + name + "'";
  if (names.size() > kMostListedNames)
    list += " and " + std::to_string(names.size() - kMostListedNames) + " more";
  return list;
}

template <class Sample>
bool process_with(StageCore& core, FrameView<const Sample> in, FrameView<Sample> out) noexcept {
  if (!shapes_match(in, core.inputs(), out, out.channels()) || !core.can_give(out.channels())) return false;
  const FlushDenormals flush;
  core.admit(in, out, [&core](InputView x, OutputView y) { core.run(x, y); });
  return true;
}

}  // namespace

void require_name(std::string_view name) {
  require_within("a name's length in bytes", name.size(), 0, kMaxLabelBytes);
}

void serialize_names(Archive& archive, std::vector<std::string>& names) {
  archive.resize(names, kMaxChannels);
  for (std::string& name : names) archive.text(name, kMaxLabelBytes);
}

StageCore::StageCore(std::string_view kind, std::size_t inputs, std::size_t most_outputs,
                     std::vector<std::string> names)
    : inlet(inputs, most_outputs), kind_(kind), inputs_(inputs), names_(std::move(names)) {
  require(names_.empty() || names_.size() == inputs, "give a name for each channel, or none");
  std::ranges::for_each(names_, require_name);
}

std::vector<std::byte> StageCore::save() {
  const FlushDenormals flush;
  State state(kind_);
  save_settings(state["settings"]);
  if (!names_.empty()) serialize_names(state["channel names"], names_);
  serialize_all(state);
  return state.finish();
}

void StageCore::serialize_all(State& state) {
  state["counts"](counts.frames, counts.missing_samples, counts.spikes, counts.flat_samples,
                  counts.recoveries, frozen);
  state["counts"].check(frozen || thaws());
  inlet.serialize(state);
  serialize(state);
  take_offsets();
}

void StageCore::start_again() noexcept {
  forget();
  take_offsets();
  if (counts.frames == inlet.offsets.first_frames().frames()) {
    counts = {};
    inlet.replay(outputs(), [this](InputView x, OutputView y) { run(x, y); });
  } else if (!inlet.offsets.opening()) {
    ++counts.recoveries;
  }
}

std::vector<double> StageCore::with_offsets(std::vector<double> levels) const {
  std::ranges::transform(levels, inlet.offsets.values(), levels.begin(), std::plus());
  return levels;
}

Stage::Stage(std::unique_ptr<StageCore> core) noexcept : core_(std::move(core)) {
  core_->frozen = !core_->thaws();
}
Stage::Stage(Stage&& other) noexcept = default;
Stage& Stage::operator=(Stage&& other) noexcept = default;
Stage::~Stage() = default;

bool Stage::process(InputView in, OutputView out) noexcept { return process_with(*core_, in, out); }
bool Stage::process(DoubleInputView in, DoubleOutputView out) noexcept {
  return process_with(*core_, in, out);
}

void Stage::reset() noexcept {
  core_->inlet.reset();
  core_->counts = {};
  core_->frozen = !core_->thaws();
  core_->forget();
}

void Stage::freeze(bool frozen) noexcept {
  if (frozen == core_->frozen || !core_->thaws()) return;
  const FlushDenormals flush;
  core_->about_to_freeze(frozen);
  core_->frozen = frozen;
}

std::vector<std::byte> Stage::save() const { return core_->save(); }

std::size_t Stage::input_channels() const noexcept { return core_->inputs(); }
std::size_t Stage::output_channels() const noexcept { return core_->outputs(); }
std::size_t Stage::latency_frames() const noexcept { return core_->latency_frames(); }
const StreamCounts& Stage::counts() const noexcept { return core_->counts; }
bool Stage::frozen() const noexcept { return core_->frozen; }
std::span<const double> Stage::offsets() const noexcept { return core_->inlet.offsets.values(); }

void Stage::set_filter(std::optional<Filter> filter) { core_->inlet.set_filter(std::move(filter)); }
Filter* Stage::filter() noexcept { return core_->inlet.filter(); }
const Filter* Stage::filter() const noexcept { return core_->inlet.filter(); }

const std::vector<std::string>& Stage::channel_names() const noexcept { return core_->names(); }

std::vector<std::size_t> Stage::find_channels(std::span<const std::string> names) const {
  std::vector<std::size_t> places(input_channels());
  if (channel_names().empty()) {
    if (names.size() != places.size()) {
      throw std::invalid_argument("the stage has " + std::to_string(places.size()) + " channels, not " +
                                  std::to_string(names.size()));
    }
    std::iota(places.begin(), places.end(), 0);
    return places;
  }
  std::vector<bool> taken(names.size());
  std::vector<std::string> lacking;
  for (std::size_t c = 0; c < places.size(); ++c) {
    std::size_t& place = places[c];
    while (place < names.size() && (taken[place] || names[place] != channel_names()[c])) ++place;
    if (place == names.size()) lacking.push_back(channel_names()[c]);
    if (place < names.size()) taken[place] = true;
  }
  if (!lacking.empty())
    throw std::invalid_argument("no channel is named " + list_of(lacking) + "; there are " + list_of(names));
  return places;
}

}  // namespace gaussline
