#include "gaussline/recording_separator.hpp"

#include <algorithm>
#include <optional>
#include <tuple>

#include "base/require.hpp"
#include "dsp/stage_core.hpp"
#include "kernels/flush_denormals.hpp"
#include "separation/path/linear_path.hpp"
#include "separation/recording/hindsight.hpp"
#include "separation/removal/remover.hpp"

namespace gaussline {

struct RecordingSeparator::Impl {
  explicit Impl(Separator& learner)
      : separator(learner),
        config(learner.config()),
        sample(config.channels),
        path(config.channels, kHopFrames),
        remover(config.components, config.channels),
        unheard(config.channels * kHopFrames) {}

  template <class Sample>
  bool learn(FrameView<const Sample> in) {
    if (in.channels() != config.channels) return false;
    separator.stop_removing();
    separator.freeze(false);
    const FlushDenormals flush;
    core().admit(in, FrameView<Sample>(nullptr, in.frames(), 0, 0, 0),
                 [this](InputView x, OutputView /*none*/) { learn_floats(x); });
    return true;
  }

  /// A separator that moves its offsets starts again, and what it was given before is in other units.
  void follow_offsets() {
    if (std::ranges::equal(offsets, separator.offsets())) return;
    offsets.assign(separator.offsets().begin(), separator.offsets().end());
    sample.blank();
    log = {};
  }

  void learn_floats(InputView in) {
    follow_offsets();
    for (std::size_t done = 0; done < in.frames();) {
      const std::size_t count =
          std::min<std::uint64_t>(in.frames() - done, kHopFrames - learned % kHopFrames);
      core().run(in.slice(done, count), planar(unheard.data(), count, config.components));
      done += count;
      learned += count;
      if (config.model == Model::kLinear && learned % log.interval() == 0)
        log.look(separator, learned, false);
    }
    if (config.model == Model::kLinear) sample.add(in);
  }

  /// One frame after another cannot teach a matrix that has more weights than there are frames.
  [[nodiscard]] bool wide_and_short(std::uint64_t frames) const noexcept {
    return config.model == Model::kLinear && !config.complex && config.sources.empty() &&
           core().counts.frames == learned && frames < config.components * config.components;
  }

  void finish(std::size_t passes) {
    separator.freeze();
    if (wide_and_short(learned / passes)) {
      separator.fit_newest(learned / passes);
      log = {};
    }
    if (Filter* const filter = separator.filter()) filter->reset();
    separator.release_sources();
    if (removed) separator.remove(*removed);
    stretches.clear();
    next = 0;
    if (config.model != Model::kLinear) return;
    follow_offsets();
    log.look(separator, learned, true);
    stretches = settle(log.stretches(), sample, config.complex);
    // Going round again is itself a jump, near the first frame of the last pass.
    first_frame = learned - learned / passes;
    const auto second = std::find_if(stretches.begin() + 1, stretches.end(), [&](const Stretch& stretch) {
      return stretch.start.frame > first_frame + 8 * sample.stride() + kHopFrames;
    });
    stretches.erase(stretches.begin(), second - 1);
    stretches.front().start = {.frame = first_frame, .seen = first_frame};
    if (stretches.size() == 1 && stretches.front().taken == learned) stretches.clear();
    path.reset();
    applied = 0;
    remover.reset();
  }

  void enter(const Stretch& stretch) noexcept {
    const std::uint64_t gap = stretch.start.jumped ? 0 : stretch.start.seen - stretch.start.frame;
    const std::size_t fade_frames = std::min<std::uint64_t>(gap, kMaxWindowFrames);
    remover.expect(stretch.mixture);
    if (removed) {
      remover.aim(
          stretch.mixture, [](std::size_t /*output*/) { return true; }, path.map, fade_frames);
    } else {
      path.map.fade_to(stretch.mixture.filters, stretch.mixture.mean, fade_frames);
    }
  }

  template <class Sample>
  bool apply(FrameView<const Sample> in, FrameView<Sample> out) noexcept {
    if (stretches.empty()) return separator.process(in, out);
    if (!shapes_match(in, config.channels, out, separator.output_channels())) return false;
    const FlushDenormals flush;
    core().admit(in, out, [this](InputView x, OutputView y) { apply_floats(x, y); });
    return true;
  }

  void apply_floats(const InputView& in, const OutputView& out) noexcept {
    for (std::size_t done = 0; done < in.frames();) {
      const std::uint64_t now = first_frame + applied;
      for (; next < stretches.size() && stretches[next].start.frame <= now; ++next) enter(stretches[next]);
      std::size_t end = in.frames();
      if (next < stretches.size())
        end = std::min<std::uint64_t>(end, done + stretches[next].start.frame - now);
      done += path.pass(in.slice(0, end), out, done, false, [&](Rows<const float> x, std::size_t frames) {
        std::uint64_t missing = 0;
        applied += frames;
        const OutputView y = path.map.apply(remover.mend(x, frames), frames, out.channels(), missing);
        if (removed) std::ignore = remover.take_out(x, y);
        return y;
      });
    }
  }

  [[nodiscard]] StageCore& core() const noexcept { return StageCore::of(separator); }

  Separator& separator;
  SeparatorConfig config;
  std::optional<std::vector<std::size_t>> removed;
  std::uint64_t learned = 0;
  std::vector<double> offsets;
  FrameSample sample;
  StretchLog log;
  /// Empty if the separator's own matrix serves. Their frames count every pass, the last from `first_frame`.
  std::vector<Stretch> stretches;
  std::uint64_t first_frame = 0;
  std::uint64_t applied = 0;
  std::size_t next = 0;
  LinearPath path;
  Remover remover;
  std::vector<float> unheard;
};

RecordingSeparator::RecordingSeparator(Separator& separator) : impl_(std::make_unique<Impl>(separator)) {
  separator.stop_removing();
}
RecordingSeparator::RecordingSeparator(RecordingSeparator&& other) noexcept = default;
RecordingSeparator& RecordingSeparator::operator=(RecordingSeparator&& other) noexcept = default;
RecordingSeparator::~RecordingSeparator() = default;

void RecordingSeparator::remove(std::span<const std::size_t> outputs) {
  impl_->separator.remove(outputs);
  impl_->removed.emplace(outputs.begin(), outputs.end());
  impl_->remover.choose(outputs, impl_->config.complex);
  if (impl_->next > 0) impl_->enter(impl_->stretches[impl_->next - 1]);
}

bool RecordingSeparator::learn(InputView in) { return impl_->learn(in); }
bool RecordingSeparator::learn(DoubleInputView in) { return impl_->learn(in); }

void RecordingSeparator::finish(std::size_t passes) {
  require(passes > 0, "there must have been at least one pass");
  impl_->finish(passes);
}

bool RecordingSeparator::apply(InputView in, OutputView out) noexcept { return impl_->apply(in, out); }
bool RecordingSeparator::apply(DoubleInputView in, DoubleOutputView out) noexcept {
  return impl_->apply(in, out);
}

bool RecordingSeparator::steady() const noexcept { return impl_->stretches.empty(); }

std::vector<std::uint64_t> RecordingSeparator::jumps() const {
  std::vector<std::uint64_t> frames;
  for (const Stretch& stretch : impl_->stretches) {
    if (stretch.start.jumped) frames.push_back(stretch.start.frame - impl_->first_frame);
  }
  return frames;
}

}  // namespace gaussline
