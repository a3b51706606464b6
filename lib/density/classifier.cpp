#include "gaussline/classifier.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>

#include "base/even_sample.hpp"
#include "base/require.hpp"
#include "density/class_model.hpp"
#include "density/refinement.hpp"
#include "density/tap_line.hpp"
#include "density/warm_up.hpp"
#include "dsp/stage_core.hpp"
#include "kernels/flush_denormals.hpp"
#include "kernels/kernels.hpp"

namespace gaussline {
namespace {

constexpr std::string_view kClassifierName = "classifier";

void require_classes(const ClassifierConfig& config, std::size_t classes) {
  require_within("the number of classes", classes, 0, kMaxClasses);
  require_within("classes times channels", classes * config.channels, 0, kMaxClassChannels);
  require_window(std::max<std::size_t>(classes, 1) * config.channels, config.window_frames);
}

ClassifierConfig validated(ClassifierConfig config) {
  require_within("channels", config.channels, 1, kMaxMatrixChannels);
  require_classes(config, config.labels.size());
  std::ranges::for_each(config.labels, require_name);
  require(std::set(config.labels.begin(), config.labels.end()).size() == config.labels.size(),
          "two classes have one label");
  require(config.priors.empty() || config.priors.size() == config.labels.size(),
          "give a prior for each label, or none");
  for (const double prior : config.priors)
    require(prior > 0 && prior < 1e300, "a prior must be a positive number");
  require(config.density == ClassDensity::kGaussianized || config.density == ClassDensity::kProductKernel,
          "unknown class density");
  require(config.estimator == Estimator::kRobust || config.estimator == Estimator::kPaper,
          "unknown estimator");
  joint::require_refinement(config.layers, config.components, config.channels);
  if (config.density == ClassDensity::kProductKernel) {
    require(config.layers + config.components == 0, "the product kernel takes no layers or components");
    config.window_frames = std::min(config.window_frames, joint::kMostKernels);
  }
  return config;
}

}  // namespace

void serialize(Archive& archive, ClassifierConfig& config) {
  archive.within(config.channels, 1, kMaxMatrixChannels);
  archive.within(config.window_frames, 1, kMaxWindowFrames);
  archive(config.density, config.estimator, config.layers, config.components);
  serialize_names(archive, config.labels);
  archive.resize(config.priors, kMaxClasses);
  archive(config.priors);
  archive.expect_bytes(config.labels.size() * config.channels * config.window_frames * sizeof(float));
}

struct Classifier::Impl final : StageCore {
  explicit Impl(const ClassifierConfig& settings)
      : StageCore(kClassifierName, settings.channels, kMaxClasses, settings.channel_names),
        config(settings),
        rows(config.channels, 1, 1),
        scorer(config.channels),
        widths(config.channels),
        joint_logs(kMaxClasses, joint::kRun) {
    for (std::size_t k = 0; k < config.labels.size(); ++k) classes.emplace_back(config);
    status.classes.resize(classes.size());
  }

  [[nodiscard]] bool refined() const noexcept { return config.layers + config.components > 0; }

  joint::LayerOptions options_for(const joint::ClassModel& model) noexcept {
    for (std::size_t c = 0; c < config.channels; ++c) {
      for (std::size_t k = 0; k < classes.size(); ++k) spreads[k] = classes[k].spread(c);
      widths[c] = joint::widths_among(model.spread(c), std::span(spreads).first(classes.size()));
    }
    return {.form = config.estimator == Estimator::kPaper ? joint::MapForm::kPaper : joint::MapForm::kShrunk,
            .widths = widths};
  }

  void update_priors() noexcept {
    double sum = 0;
    std::size_t ready = 0;
    for (std::size_t k = 0; k < classes.size(); ++k) {
      const double weight =
          config.priors.empty() ? static_cast<double>(classes[k].frames()) : config.priors[k];
      status.classes[k] = {classes[k].frames(), classes[k].ready() ? weight : 0};
      sum += status.classes[k].prior;
      ready += classes[k].ready() ? 1 : 0;
    }
    for (ClassStatus& each : status.classes) each.prior = sum > 0 ? each.prior / sum : 0;
    status.ready = ready >= 2;
  }

  /// Densities over different channels cannot be compared, so what one class lacks is hidden from all.
  void hide_unknown_channels(Matrix<float>& x, std::size_t count) const noexcept {
    for (std::size_t c = 0; c < config.channels; ++c) {
      const auto lacks = [c](const joint::ClassModel& model) { return model.ready() && !model.knows(c); };
      if (std::ranges::any_of(classes, lacks))
        std::fill_n(x[c], count, std::numeric_limits<float>::quiet_NaN());
    }
  }

  [[nodiscard]] bool thaws() const noexcept override { return !refined(); }
  [[nodiscard]] std::size_t outputs() const noexcept override { return classes.size(); }
  [[nodiscard]] Inlet::Manner manner() const noexcept override { return {}; }

  void run(InputView in, OutputView out) noexcept override {
    for (std::size_t done = 0; done < in.frames(); done += joint::kRun) {
      const std::size_t count = std::min(in.frames() - done, joint::kRun);
      judge(in.slice(done, count), out.slice(done, count));
    }
    counts.frames += in.frames();
  }

  void judge(InputView in, OutputView out) noexcept {
    const std::size_t count = in.frames();
    Matrix<float>& x = rows.push(in);
    counts.missing_samples += joint::count_missing(x, config.channels, count);
    hide_unknown_channels(x, count);
    joint::RunValues largest;
    std::fill_n(largest.begin(), count, std::numeric_limits<float>::lowest());
    for (std::size_t k = 0; k < classes.size(); ++k) {
      float* const logs = joint_logs[k];
      std::fill_n(logs, count, std::numeric_limits<float>::lowest());
      if (!classes[k].ready()) continue;
      classes[k].score(scorer, x, count, logs);
      const auto log_prior = static_cast<float>(std::log(status.classes[k].prior));
      for (std::size_t t = 0; t < count; ++t) largest[t] = std::max(largest[t], logs[t] += log_prior);
    }
    joint::RunValues sums{};
    for (std::size_t k = 0; k < classes.size(); ++k) {
      float* const weights = joint_logs[k];
      for (std::size_t t = 0; t < count; ++t) weights[t] -= largest[t];
      kernels().decays(weights, 0, weights, count);
    }
    kernels().add_rows(joint_logs, classes.size(), count, 0, sums.data());
    for (std::size_t k = 0; k < classes.size(); ++k) {
      float* const posteriors = joint_logs[k];
      for (std::size_t t = 0; t < count; ++t) posteriors[t] /= sums[t];
      copy_strided(posteriors, 1, out.channel(k), out.frame_stride(), count);
    }
  }

  template <class Sample>
  bool learn(FrameView<const Sample> frames, std::size_t class_index) noexcept {
    if (frames.channels() != config.channels || class_index >= classes.size() || frozen) return false;
    if (frames.frames() == 0) return true;
    const FlushDenormals flush;
    if constexpr (std::is_same_v<Sample, double>) {
      // Offsets come off after the filter, and a high-pass leaves none.
      const bool highpass = inlet.filter() != nullptr && inlet.filter()->config().highpass_hz > 0;
      if (!inlet.offsets.fixed() && !highpass) inlet.offsets.choose(frames);
    }
    inlet.offsets.fix();
    joint::ClassModel& model = classes[class_index];
    admit(frames, FrameView<Sample>(nullptr, frames.frames(), 0, 0, 0),
          [&](InputView in, OutputView /*none*/) {
            for (std::size_t done = 0; done < in.frames(); done += joint::kRun) {
              const std::size_t count = std::min(in.frames() - done, joint::kRun);
              const Matrix<float>& x = rows.push(in.slice(done, count));
              for (std::size_t t = 0; t < count; ++t) {
                if (model.add(x, t)) model.advance(options_for(model));
              }
            }
          });
    update_priors();
    return true;
  }

  template <class Sample>
  void fit(FrameView<const Sample> table, std::span<const std::size_t> labelled) {
    require_within("the frames' channels", table.channels(), config.channels, config.channels);
    const FlushDenormals flush;
    Inlet fresh = inlet;
    std::vector<float> samples;
    const InputView frames = fresh.admit_table(table, samples);
    require(labelled.size() == frames.frames(), "give a class for each frame");
    std::vector<joint::Places> members(classes.size());
    for (std::size_t t = 0; t < labelled.size(); ++t) {
      require(labelled[t] < members.size(), "a frame's class is not one of the labels'");
      if (joint::has_a_sample(frames, t)) members[labelled[t]].push_back(t);
    }
    const auto takes_part = [](const joint::Places& places) { return places.size() >= kMinClassFrames; };
    if (std::ranges::count_if(members, takes_part) < 2) {
      throw std::invalid_argument("a classifier needs two or more classes with " +
                                  std::to_string(kMinClassFrames) + " frames each");
    }
    inlet = std::move(fresh);
    counts = {};
    forget();
    std::vector<joint::Batch> batches;
    for (std::size_t k = 0; k < members.size(); ++k) {
      joint::Places places = even_places(members[k].size(), joint::most_fitted_frames(config.channels));
      for (std::size_t& place : places) place = members[k][place];
      joint::drop_warm_up(frames, places);
      joint::copy_frames(frames, places, 0, 0, batches.emplace_back(config.channels, places.size()));
      classes[k].add_all(batches.back(), members[k].size());
    }
    for (std::size_t k = 0; k < members.size(); ++k)
      classes[k].fit(batches[k], options_for(classes[k]), config);
    update_priors();
    frozen = true;
  }

  void forget() noexcept override {
    for (joint::ClassModel& model : classes) model.reset();
    update_priors();
  }

  void about_to_freeze(bool freezing) noexcept override {
    if (!freezing) return;
    for (joint::ClassModel& model : classes) model.catch_up(options_for(model));
    update_priors();
  }

  void save_settings(Archive& archive) override { archive(config); }

  void serialize(State& state) override {
    for (joint::ClassModel& model : classes) model.serialize(state);
    update_priors();
  }

  ClassifierConfig config;
  std::vector<joint::ClassModel> classes;
  ClassifierStatus status;
  // Scratch.
  joint::TapLine rows;
  joint::Scorer scorer;
  std::array<joint::Spread, kMaxClasses> spreads{};
  std::vector<joint::Widths> widths;
  Matrix<float> joint_logs;
};

Classifier::Classifier(const ClassifierConfig& config)
    : Stage(std::make_unique<Impl>(validated(config))), impl_(&static_cast<Impl&>(StageCore::of(*this))) {}

const ClassifierStatus& Classifier::status() noexcept {
  impl_->status.counts = counts();
  impl_->status.frozen = frozen();
  return impl_->status;
}

Classifier Classifier::load(std::span<const std::byte> state) {
  return StageCore::load<Classifier, ClassifierConfig>(kClassifierName, state);
}

const ClassifierConfig& Classifier::config() const noexcept { return impl_->config; }

std::size_t Classifier::class_of(std::string_view label) {
  std::vector<std::string>& labels = impl_->config.labels;
  const auto index = static_cast<std::size_t>(std::ranges::find(labels, label) - labels.begin());
  if (index < labels.size()) return index;
  require(impl_->config.priors.empty(), "a class cannot be added once the priors are given");
  require_name(label);
  require_classes(impl_->config, index + 1);
  impl_->classes.emplace_back(impl_->config);
  impl_->status.classes.emplace_back();
  labels.emplace_back(label);
  return index;
}

bool Classifier::learn(InputView frames, std::size_t class_index) noexcept {
  return impl_->learn(frames, class_index);
}

bool Classifier::learn(DoubleInputView frames, std::size_t class_index) noexcept {
  return impl_->learn(frames, class_index);
}

void Classifier::fit(InputView frames, std::span<const std::size_t> classes) { impl_->fit(frames, classes); }

void Classifier::fit(DoubleInputView frames, std::span<const std::size_t> classes) {
  impl_->fit(frames, classes);
}

}  // namespace gaussline
