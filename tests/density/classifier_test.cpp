#include "gaussline/classifier.hpp"

#include <gtest/gtest.h>

#include "density/cases.hpp"
#include "support/allocations.hpp"
#include "support/measures.hpp"

namespace gaussline::test {
namespace {

struct Labelled {
  Signal x;
  std::vector<std::size_t> classes;
};

/// Unit Gaussians about -1 and +1 in the first channel, one frame in four of the second class.
Labelled two_gaussians(std::size_t channels, std::size_t frames, Random& random) {
  Labelled data{gaussian_chain(channels, frames, 0, random), {}};
  for (std::size_t t = 0; t < frames; ++t) {
    data.classes.push_back(t % 4 == 3 ? 1 : 0);
    data.x[0][t] += t % 4 == 3 ? 1 : -1;
  }
  return data;
}

Classifier trained_on(const Labelled& data, ClassifierConfig config = {}) {
  config.channels = data.x.channels;
  config.labels = {"first", "second"};
  Classifier classifier(config);
  classifier.fit(data.x.view(), data.classes);
  return classifier;
}

double error_rate(Classifier& classifier, const Labelled& data) {
  const Signal posteriors = through(classifier, data.x, 2);
  double wrong = 0;
  for (std::size_t t = 0; t < data.x.frames; ++t) wrong += posteriors[data.classes[t]][t] < 0.5 ? 1 : 0;
  return wrong / static_cast<double>(data.x.frames);
}

/// The mean distance from Bayes' rule, under these prior odds for the second class.
double posterior_error(Classifier& classifier, const Signal& x, double odds) {
  const Signal posteriors = through(classifier, x, 2);
  double error = 0;
  for (std::size_t t = 0; t < x.frames; ++t) {
    EXPECT_NEAR(posteriors[0][t] + posteriors[1][t], 1, 1e-6);
    error += std::abs(posteriors[1][t] - 1 / (1 + std::exp(-2.0 * x[0][t]) / odds));
  }
  return error / static_cast<double>(x.frames);
}

TEST(ClassifierTest, PosteriorsFollowBayesRule) {
  Random random(1);
  const Labelled data = two_gaussians(2, 4000, random);
  Signal x = two_gaussians(2, 500, random).x;
  std::ranges::fill(x[1].first(250), kGap);
  for (const ClassDensity density : {ClassDensity::kGaussianized, ClassDensity::kProductKernel}) {
    for (const Estimator estimator : {Estimator::kRobust, Estimator::kPaper}) {
      Classifier by_shares = trained_on(data, {.density = density, .estimator = estimator});
      EXPECT_LT(posterior_error(by_shares, x, 1 / 3.0), 0.03);
      EXPECT_DOUBLE_EQ(by_shares.status().classes[1].prior, 0.25);
    }
    Classifier by_priors = trained_on(data, {.priors = {1, 4}, .density = density});
    EXPECT_LT(posterior_error(by_priors, x, 4), 0.06);
  }
}

TEST(ClassifierTest, LearnsAsFramesComeWhateverTheBlocksAndWithoutAllocating) {
  for (const ClassDensity density : {ClassDensity::kGaussianized, ClassDensity::kProductKernel}) {
    Random random(2);
    const ClassifierConfig config{
        .channels = 3, .labels = {"a", "b"}, .density = density, .window_frames = 600};
    std::array<Signal, 2> x{gaussian_chain(3, 900, 0, random), gaussian_chain(3, 900, 0, random)};
    for (std::size_t t = 0; t < 900; ++t) x[0][0][t] -= 1;
    for (std::size_t t = 0; t < 900; ++t) x[1][0][t] += 1;
    Classifier whole(config);
    Classifier resumed(config);
    Signal posteriors(2, 900);
    const auto learn_whole = [&] {
      for (std::size_t k = 0; k < 2; ++k) whole.learn(x[k].view(), k);
      whole.process(x[0].view(), posteriors.view());
    };
    EXPECT_EQ(allocations_in(learn_whole).calls, 0U);
    for (std::size_t k = 0; k < 2; ++k) {
      for (std::size_t t = 0; t < 900; t += 45) {
        resumed = Classifier::load(resumed.save());
        ASSERT_TRUE(resumed.learn(x[k].view().slice(t, 45), k));
      }
    }
    EXPECT_TRUE(through(resumed, x[0], 2).samples == posteriors.samples);
    EXPECT_LT(posterior_error(whole, x[0], 1), 0.07);
    EXPECT_EQ(allocations_in([&] { whole.freeze(); }).calls, 0U);
    EXPECT_FALSE(whole.learn(x[0].view(), 0));
  }
}

TEST(ClassifierTest, ANewLabelTakesPartOnceItHasFrames) {
  Random random(3);
  Classifier classifier = trained_on(two_gaussians(1, 400, random));
  classifier.freeze(false);
  EXPECT_EQ(classifier.class_of("second"), 1U);
  ASSERT_EQ(classifier.class_of("=far"), 2U);
  Signal far = gaussian_chain(1, 40, 0, random);
  for (float& sample : far.samples) sample += 20;
  EXPECT_EQ(through(classifier, far, 3)[2][0], 0);
  classifier.learn(far.view(), 2);
  Classifier loaded = Classifier::load(classifier.save());
  EXPECT_GT(through(loaded, far, 3)[2][0], 0.99);
  EXPECT_EQ(loaded.config().labels[2], "=far");
}

TEST(ClassifierTest, LayersAndComponentsTellAnXFromACross) {
  Random random(4);
  const auto shapes = [&](std::size_t frames) {
    Labelled data{Signal(2, frames), {}};
    for (std::size_t t = 0; t < frames; ++t) {
      const double eighths = 2 * std::floor(4 * random.uniform()) + static_cast<double>(t % 2) + 0.5;
      const auto point =
          std::polar(1 + random.uniform(), std::numbers::pi / 4 * eighths + 0.1 * random.normal());
      data.x[0][t] = static_cast<float>(point.real());
      data.x[1][t] = static_cast<float>(point.imag());
      data.classes.push_back(t % 2);
    }
    return data;
  };
  const Labelled train = shapes(2000);
  const Labelled test = shapes(1000);
  Classifier plain = trained_on(train);
  EXPECT_GT(error_rate(plain, test), 0.3);
  for (const ClassifierConfig& config : {ClassifierConfig{.layers = 8}, {.components = 6}}) {
    Classifier refined = Classifier::load(trained_on(train, config).save());
    EXPECT_LT(error_rate(refined, test), 0.03);
  }
}

TEST(ClassifierTest, AStuckOrAbsentChannelDoesNotDecide) {
  Random random(5);
  Labelled train = two_gaussians(3, 2000, random);
  for (std::size_t t = 0; t < train.x.frames; ++t) {
    train.x[1][t] = 5;
    train.x[2][t] = train.classes[t] == 0 ? kGap : 1e6F * train.x[2][t];
  }
  for (const ClassDensity density : {ClassDensity::kGaussianized, ClassDensity::kProductKernel}) {
    Classifier classifier = trained_on(train, {.density = density});
    EXPECT_LT(posterior_error(classifier, two_gaussians(3, 300, random).x, 1 / 3.0), 0.04);
  }
}

TEST(ClassifierTest, ALoudClassOrAGlitchDoesNotBlurQuietOnes) {
  for (const double quiet : {0.1, 0.0}) {
    Random random(7);
    Signal x(1, 1500);
    std::vector<std::size_t> classes;
    for (std::size_t t = 0; t < x.frames; ++t) {
      classes.push_back(t % 3);
      x[0][t] = static_cast<float>(t % 3 == 2 ? 1500 + 300 * random.normal()
                                              : 2 * static_cast<double>(t % 3) + quiet * random.normal());
    }
    Signal glitched = x;
    if (quiet > 0) glitched[0][600] = 65535;
    for (const ClassDensity density : {ClassDensity::kGaussianized, ClassDensity::kProductKernel}) {
      Classifier classifier({.labels = {"off", "standby", "on"}, .density = density});
      classifier.fit(glitched.view(), classes);
      const Signal posteriors = through(classifier, x, 3);
      std::size_t sure = 0;
      for (std::size_t t = 0; t < x.frames; ++t) sure += posteriors[t % 3][t] > 0.9 ? 1 : 0;
      EXPECT_GT(sure, 1485U) << quiet;
    }
  }
}

TEST(ClassifierTest, RefusesWhatItCannotDo) {
  Random random(6);
  EXPECT_THROW(Classifier({.labels = {"same", "same"}}), std::invalid_argument);
  EXPECT_THROW(Classifier({.labels = {"a", "b"}, .priors = {1, 0}}), std::invalid_argument);
  EXPECT_THROW(trained_on(two_gaussians(1, 15, random)), std::invalid_argument);
  Labelled stray = two_gaussians(1, 100, random);
  stray.classes[7] = 2;
  EXPECT_THROW(trained_on(stray), std::invalid_argument);
  Classifier empty({.labels = {"a", "b"}});
  EXPECT_FALSE(empty.learn(stray.x.view(), 2));
  EXPECT_FALSE(empty.process(stray.x.view(), stray.x.view()));
  EXPECT_EQ(through(empty, stray.x, 2)[1][0], 0.5);
}

}  // namespace
}  // namespace gaussline::test
