#include "training_set.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <stdexcept>

#include "common/console.hpp"
#include "common/interrupt.hpp"
#include "common/state_channels.hpp"
#include "gaussline/classifier.hpp"

namespace gaussline::cli {
namespace {

struct SeenClass {
  std::size_t first_seen_as;
  std::size_t frames = 0;
};
using SeenClasses = std::map<std::string, SeenClass>;

void require_enough(const SeenClasses& seen, const std::string& path, const std::string& label) {
  if (seen.empty())
    throw std::runtime_error(fmt::format("{} has no frame with a label in '{}'", path, label));
  if (seen.size() == 1) {
    throw std::runtime_error(
        fmt::format("{} has only one class in '{}', '{}'; a classifier needs two or more", path, label,
                    seen.begin()->first));
  }
  std::vector<io::Channel> rare;
  for (const auto& [name, each] : seen) {
    if (each.frames < kMinClassFrames)
      rare.push_back({.name = fmt::format("'{}' has {}", name, each.frames)});
  }
  if (rare.empty()) return;
  const std::string shortage =
      fmt::format("too few frames in {}: a class needs {}, and {}", path, kMinClassFrames, name_some(rare));
  if (seen.size() - rare.size() < 2) throw std::runtime_error(shortage);
  warn(shortage + ", so it is never predicted");
}

void warn_of_unshared_channels(const TrainingSet& set, const auto& samples) {
  const std::size_t channels = set.channel_names.size();
  std::vector<bool> seen(set.labels.size() * channels);
  for (std::size_t t = 0; t < set.classes.size(); ++t) {
    for (std::size_t c = 0; c < channels; ++c) {
      if (std::isfinite(samples[t * channels + c])) seen[c * set.labels.size() + set.classes[t]] = true;
    }
  }
  for (std::size_t c = 0; c < channels; ++c) {
    std::size_t k = 0;
    while (k < set.labels.size() && seen[c * set.labels.size() + k]) ++k;
    if (k < set.labels.size())
      warn(fmt::format("{} is not used, since the class '{}' has no sample of it", set.channel_names[c],
                       set.labels[k]));
  }
}

}  // namespace

TrainingSet::TrainingSet(LabelledInput& input, const std::string& path, const std::string& label)
    : channel_names(names_of(input.input().working())) {
  if (!input.has_labels())
    throw std::invalid_argument(
        fmt::format("--label: {} has no column '{}'; it has {}", path, label, input.name_columns()));
  if (channel_names.empty())
    throw std::runtime_error(fmt::format("{} has no numbers besides its labels", path));
  if (input.input().gives_doubles()) samples = std::vector<double>();
  SeenClasses seen;
  const std::uint64_t frames = input.input().pass_exact(
      "Reading the classes", [&]<class Sample>(FrameView<Sample> block, const io::Extras& extras) {
        auto& kept = std::get<std::vector<Sample>>(samples);
        for (std::size_t t = 0; t < block.frames(); ++t) {
          const std::string name = input.label_of(block, extras, t);
          if (name.empty()) continue;
          SeenClass& each = seen.try_emplace(name, SeenClass{seen.size()}).first->second;
          ++each.frames;
          classes.push_back(each.first_seen_as);
          for (std::size_t c = 0; c < channel_names.size(); ++c) kept.push_back(block(t, c));
        }
        if (seen.size() > kMaxClasses)
          throw std::runtime_error(fmt::format("'{}' in {} has over {} different values; is it the label?",
                                               label, path, kMaxClasses));
        if (kept.size() > kMaxWindowSamples)
          throw std::runtime_error(
              fmt::format("{} has over {} labelled samples; train on a part of it", path, kMaxWindowSamples));
      });
  throw_if_interrupted();
  require_enough(seen, path, label);
  if (frames > classes.size())
    say(fmt::format("Left out {} without a label", counted(frames - classes.size(), "frame")));

  for (const auto& [name, each] : seen) labels.push_back(name);
  std::ranges::sort(labels, label_before);
  std::vector<std::size_t> sorted_as(labels.size());
  for (std::size_t k = 0; k < labels.size(); ++k) sorted_as[seen.at(labels[k]).first_seen_as] = k;
  for (std::size_t& index : classes) index = sorted_as[index];
  std::visit([this](const auto& kept) { warn_of_unshared_channels(*this, kept); }, samples);
}

}  // namespace gaussline::cli
