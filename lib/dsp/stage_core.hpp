// What a stage's algorithm provides. Stage adds all that is the same for each: the checks of shape, the
// filter and the offsets, the floating-point mode, and the common sections of a saved state.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "dsp/inlet.hpp"
#include "gaussline/stage.hpp"
#include "state/state.hpp"

namespace gaussline {

void require_name(std::string_view name);
void serialize_names(Archive& archive, std::vector<std::string>& names);

namespace detail {

class StageCore {
 public:
  StageCore(std::string_view kind, std::size_t inputs, std::size_t most_outputs,
            std::vector<std::string> names);
  StageCore(const StageCore&) = delete;
  StageCore& operator=(const StageCore&) = delete;
  virtual ~StageCore() = default;

  static StageCore& of(const Stage& stage) noexcept { return *stage.core_; }

  /// `Made::load`, for a stage whose config has a `serialize`.
  template <class Made, class Config>
  static Made load(std::string_view kind, std::span<const std::byte> bytes) {
    State state(kind, bytes);
    Config config;
    state["settings"](config);
    if (Archive* const stored = state.optional("channel names", false))
      serialize_names(*stored, config.channel_names);
    auto stage = with_stored_settings<Made>(config);
    of(stage).serialize_all(state);
    state.finish();
    return stage;
  }

  std::vector<std::byte> save();

  /// Takes frames of the right shape through the inlet, and through `run` or something in its place.
  template <class Sample>
  void admit(FrameView<const Sample> in, FrameView<Sample> out, auto run_floats) {
    inlet.pass(in, out, manner(), run_floats, [this] { start_again(); });
  }

  /// A mean or the like, a value a channel.
  [[nodiscard]] std::vector<double> with_offsets(std::vector<double> levels) const;

  /// It adds to `counts`, the frames included.
  virtual void run(InputView in, OutputView out) noexcept = 0;
  /// Forgets what it has learned.
  virtual void forget() noexcept = 0;
  /// Called once the offsets have been moved or loaded.
  virtual void take_offsets() noexcept {}
  /// Called just before `frozen` changes.
  virtual void about_to_freeze(bool freezing) noexcept = 0;
  [[nodiscard]] virtual std::size_t outputs() const noexcept { return inputs_; }
  [[nodiscard]] virtual bool can_give(std::size_t channels) const noexcept { return channels == outputs(); }
  [[nodiscard]] virtual std::size_t latency_frames() const noexcept { return 0; }
  [[nodiscard]] virtual Inlet::Manner manner() const noexcept { return {.watched = !frozen}; }
  /// False if it learns only in a fit, and so is always frozen.
  [[nodiscard]] virtual bool thaws() const noexcept { return true; }

  [[nodiscard]] std::size_t inputs() const noexcept { return inputs_; }
  [[nodiscard]] const std::vector<std::string>& names() const noexcept { return names_; }

  Inlet inlet;
  StreamCounts counts;
  bool frozen = false;

 private:
  /// It may first finish any work in hand.
  virtual void save_settings(Archive& archive) = 0;
  /// All but the settings, the counts and the inlet, which have been loaded by then.
  virtual void serialize(State& state) = 0;

  void serialize_all(State& state);
  void start_again() noexcept;

  std::string_view kind_;
  std::size_t inputs_;
  std::vector<std::string> names_;
};

}  // namespace detail

using detail::StageCore;

}  // namespace gaussline
