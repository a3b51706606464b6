#include "gaussline/classifier.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>

#include "base/require.hpp"
#include "density/class_model.hpp"
#include "density/names.hpp"
#include "density/refinement.hpp"
#include "density/tap_line.hpp"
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
  std::ranges::for_each(config.labels, joint::require_name);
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
  joint::require_channel_names(config.channel_names, config.channels);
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
  joint::serialize_names(archive, config.channel_names);
  joint::serialize_names(archive, config.labels);
  archive.resize(config.priors, kMaxClasses);
  archive(config.priors);
  archive.expect_bytes(config.labels.size() * config.channels * config.window_frames * sizeof(float));
}

struct Classifier::Impl {
  explicit Impl(const ClassifierConfig& settings)
      : config(validated(settings)),
        rows(config.channels, 1, 1),
        scorer(config.channels),
        widths(config.channels),
        joint_logs(kMaxClasses, joint::kRun) {
    for (std::size_t k = 0; k < config.labels.size(); ++k) classes.emplace_back(config);
    status.classes.resize(classes.size());
    status.frozen = refined();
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

  void run(InputView in, OutputView out) noexcept {
    const std::size_t count = in.frames();
    Matrix<float>& x = rows.push(in);
    status.counts.missing_samples += joint::count_missing(x, config.channels, count);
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

  void serialize(Archive& archive) {
    archive(status.counts, status.frozen, classes);
    archive.check(status.frozen || !refined());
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

Classifier::Classifier(const ClassifierConfig& config) : impl_(std::make_unique<Impl>(config)) {}
Classifier::Classifier(Classifier&& other) noexcept = default;
Classifier& Classifier::operator=(Classifier&& other) noexcept = default;
Classifier::~Classifier() = default;

bool Classifier::process(InputView in, OutputView out) noexcept {
  if (!shapes_match(in, impl_->config.channels, out, impl_->classes.size())) return false;
  const FlushDenormals flush;
  for (std::size_t done = 0; done < in.frames(); done += joint::kRun) {
    const std::size_t count = std::min(in.frames() - done, joint::kRun);
    impl_->run(in.slice(done, count), out.slice(done, count));
  }
  impl_->status.counts.frames += in.frames();
  return true;
}

void Classifier::reset() noexcept {
  for (joint::ClassModel& model : impl_->classes) model.reset();
  impl_->status.counts = {};
  impl_->status.frozen = impl_->refined();
  impl_->update_priors();
}

void Classifier::freeze(bool frozen) noexcept {
  const FlushDenormals flush;
  if (frozen && !impl_->status.frozen) {
    for (joint::ClassModel& model : impl_->classes) model.catch_up(impl_->options_for(model));
    impl_->update_priors();
  }
  impl_->status.frozen = frozen || impl_->refined();
}

const ClassifierStatus& Classifier::status() noexcept { return impl_->status; }

std::vector<std::byte> Classifier::save() const { return save_stage(kClassifierName, impl_->config, *impl_); }

Classifier Classifier::load(std::span<const std::byte> state) {
  return load_stage<Classifier, ClassifierConfig>(kClassifierName, state,
                                                  [](Classifier& stage) -> Impl& { return *stage.impl_; });
}

const ClassifierConfig& Classifier::config() const noexcept { return impl_->config; }

std::size_t Classifier::class_of(std::string_view label) {
  std::vector<std::string>& labels = impl_->config.labels;
  const auto index = static_cast<std::size_t>(std::ranges::find(labels, label) - labels.begin());
  if (index < labels.size()) return index;
  require(impl_->config.priors.empty(), "a class cannot be added once the priors are given");
  joint::require_name(label);
  require_classes(impl_->config, index + 1);
  impl_->classes.emplace_back(impl_->config);
  impl_->status.classes.emplace_back();
  labels.emplace_back(label);
  return index;
}

bool Classifier::learn(InputView frames, std::size_t class_index) noexcept {
  if (frames.channels() != impl_->config.channels || class_index >= impl_->classes.size() ||
      impl_->status.frozen)
    return false;
  const FlushDenormals flush;
  joint::ClassModel& model = impl_->classes[class_index];
  for (std::size_t done = 0; done < frames.frames(); done += joint::kRun) {
    const std::size_t count = std::min(frames.frames() - done, joint::kRun);
    const Matrix<float>& x = impl_->rows.push(frames.slice(done, count));
    for (std::size_t t = 0; t < count; ++t) {
      if (model.add(x, t)) model.advance(impl_->options_for(model));
    }
  }
  impl_->update_priors();
  return true;
}

void Classifier::fit(InputView frames, std::span<const std::size_t> classes) {
  const ClassifierConfig& config = impl_->config;
  require_within("the frames' channels", frames.channels(), config.channels, config.channels);
  require(classes.size() == frames.frames(), "give a class for each frame");
  std::vector<joint::Places> members(impl_->classes.size());
  for (std::size_t t = 0; t < classes.size(); ++t) {
    require(classes[t] < members.size(), "a frame's class is not one of the labels'");
    if (joint::has_a_sample(frames, t)) members[classes[t]].push_back(t);
  }
  const auto takes_part = [](const joint::Places& places) { return places.size() >= kMinClassFrames; };
  if (std::ranges::count_if(members, takes_part) < 2) {
    throw std::invalid_argument("a classifier needs two or more classes with " +
                                std::to_string(kMinClassFrames) + " frames each");
  }
  const FlushDenormals flush;
  auto fitted = std::make_unique<Impl>(config);
  std::vector<joint::Batch> batches;
  for (std::size_t k = 0; k < members.size(); ++k) {
    joint::Places places =
        joint::spread_places(members[k].size(), joint::most_fitted_frames(config.channels));
    for (std::size_t& place : places) place = members[k][place];
    joint::copy_frames(frames, places, 0, 0, batches.emplace_back(config.channels, places.size()));
    fitted->classes[k].add_all(batches.back(), members[k].size());
  }
  for (std::size_t k = 0; k < members.size(); ++k)
    fitted->classes[k].fit(batches[k], fitted->options_for(fitted->classes[k]), config);
  fitted->update_priors();
  fitted->status.frozen = true;
  *impl_ = std::move(*fitted);
}

}  // namespace gaussline
