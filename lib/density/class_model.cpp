#include "density/class_model.hpp"

#include "base/even_sample.hpp"
#include "density/refinement.hpp"

namespace gaussline::joint {
namespace {

constexpr std::uint64_t kFramesASlice = 64;

}  // namespace

ClassModel::ClassModel(const ClassifierConfig& config)
    : spreads_(config.channels), learner_(config.channels, config.window_frames) {
  if (config.density == ClassDensity::kProductKernel) kernel_.emplace(config.channels, config.window_frames);
}

void ClassModel::reset() noexcept {
  frames_ = refitted_at_ = 0;
  std::ranges::fill(spreads_, Spread{});
  learner_.reset();
  if (kernel_) kernel_->reset();
  mixture_.clear();
}

bool ClassModel::add(Rows<const float> x, std::size_t t) noexcept {
  if (!learner_.has_a_sample(x, t)) return false;
  learner_.keep(x, t);
  for (std::size_t c = 0; c < spreads_.size(); ++c) spreads_[c].add(x[c][t]);
  return ++frames_ >= kMinClassFrames &&
         (frames_ < kFramesASlice || frames_ % (frames_ < 16 * kFramesASlice ? 8 : kFramesASlice) == 0);
}

void ClassModel::advance(const LayerOptions& options) noexcept {
  if (learner_.refitting()) {
    learner_.advance(options, Learner::kSliceWork);
  } else if (frames_ - refitted_at_ > std::min<std::uint64_t>(refitted_at_, learner_.capacity()) / 4) {
    refit(options, Learner::kSliceWork);
  }
}

void ClassModel::catch_up(const LayerOptions& options) noexcept {
  if (frames_ >= kMinClassFrames) refit(options, LayerFit::kAllAtOnce);
}

void ClassModel::refit(const LayerOptions& options, std::size_t budget) noexcept {
  refitted_at_ = frames_;
  if (kernel_) return kernel_->fit(learner_.frames(), learner_.size(), options);
  learner_.start_refit();
  learner_.advance(options, budget);
}

void ClassModel::add_all(const Batch& x, std::uint64_t frames) noexcept {
  for (std::size_t c = 0; c < x.rows(); ++c) {
    for (const float sample : x.row(c)) spreads_[c].add(sample);
  }
  frames_ = refitted_at_ = frames;
}

void ClassModel::fit(const Batch& x, const LayerOptions& options, const ClassifierConfig& config) {
  for (const std::size_t t : even_places(x.columns(), learner_.capacity())) learner_.keep(x, t);
  if (x.columns() < kMinClassFrames) return;
  if (kernel_) return refit(options, 0);
  learner_.adopt(fit_layer(x, options));
  if (config.layers + config.components == 0) return;
  const Batch whole = refining_frames(x);
  if (whole.columns() < kMinDensityFrames) return;
  mixture_ = plan_refinement(whole, config.layers, config.components, options.widths).fit(whole);
}

void ClassModel::score(Scorer& scorer, Rows<const float> x, std::size_t count, float* log_density) noexcept {
  if (kernel_) {
    for (std::size_t t = 0; t < count; ++t) log_density[t] = kernel_->log_density(x, t);
    return;
  }
  scorer.score(learner_.layer(), x, count, log_density);
  if (!mixture_.empty()) scorer.refine(mixture_, x, count, log_density);
}

void ClassModel::serialize(State& state) {
  state["classes"](frames_, spreads_);
  Archive* const scratch = state.scratch("refit", kRefitRevision);
  if (scratch != nullptr) (*scratch)(refitted_at_);
  if (scratch == nullptr) refitted_at_ = frames_;
  learner_.serialize(state, scratch);
  if (kernel_) state["kernels"](*kernel_);
  serialize_mixture(state["mixture"], mixture_, spreads_.size());
}

}  // namespace gaussline::joint
