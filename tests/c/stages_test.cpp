#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdlib>
#include <cstring>
#include <limits>

#include "c/handles.hpp"
#include "gaussline/gaussline.hpp"
#include "gaussline/views.hpp"
#include "support/allocations.hpp"

namespace gaussline::test {
namespace {

std::vector<std::byte> saved(const Owned<gaussline_stage>& stage) {
  std::size_t size = 0;
  void* bytes = nullptr;
  EXPECT_OK(gaussline_save(stage.get(), &size, &bytes));
  std::vector<std::byte> state(static_cast<std::byte*>(bytes), static_cast<std::byte*>(bytes) + size);
  std::free(bytes);
  return state;
}

/// Interleaved and in place, in blocks.
Signal through_blocks(const Owned<gaussline_stage>& stage, const Signal& in) {
  Signal out(status_of(stage).output_channels, in.frames);
  std::vector<float> block(100 * in.channels);
  gaussline_status status{};
  const Allocations allocations = allocations_in([&] {
    for (std::size_t t = 0; t < in.frames; t += 100) {
      copy_frames(in.view().slice(t, 100), interleaved(block.data(), 100, in.channels));
      gaussline_process(stage.get(), block.data(), in.channels, block.data(), out.channels, 100);
      gaussline_get_status(stage.get(), &status);
      copy_frames(interleaved(block.data(), 100, out.channels), out.view().slice(t, 100));
    }
  });
  EXPECT_EQ(allocations.calls, 0);
  return out;
}

/// Through every shared verb. The saved state holds the settings, so those are compared too.
void expect_same(gaussline_kind kind, const Owned<gaussline_stage>& c, auto cpp) {
  Signal in = four_mixed(3000);
  in[1][700] = std::numeric_limits<float>::quiet_NaN();
  const std::size_t outputs = status_of(c).output_channels;
  EXPECT_EQ(through_blocks(c, in).samples, through(cpp, in, outputs).samples);
  EXPECT_OK(gaussline_freeze(c.get(), true));
  cpp.freeze();
  const gaussline_status status = status_of(c);
  EXPECT_TRUE(status.frozen);
  EXPECT_EQ(status.frames, 3000);
  EXPECT_EQ(status.missing_samples, 1);

  const std::vector<std::byte> state = saved(c);
  EXPECT_TRUE(state == cpp.save());
  const auto loaded = owned(gaussline_destroy, gaussline_load, kind, state.data(), state.size());
  EXPECT_EQ(through_planes(loaded, in).samples, through(cpp, in, outputs).samples);
  EXPECT_OK(gaussline_reset(loaded.get()));
  EXPECT_EQ(status_of(loaded).frames, 0);
}

TEST(C, GaussianizersAndWhitenersGiveTheSameBits) {
  expect_same(GAUSSLINE_GAUSSIANIZER, stage_of(gaussline_gaussianizer_create, {.channels = 4}),
              Gaussianizer({.channels = 4}));
  expect_same(GAUSSLINE_GAUSSIANIZER,
              stage_of(gaussline_gaussianizer_create, {4, 1000, GAUSSLINE_PAPER_ESTIMATOR}),
              Gaussianizer({4, 1000, Estimator::kPaper}));
  expect_same(GAUSSLINE_WHITENER, stage_of(gaussline_whitener_create, {.channels = 4}),
              Whitener({.channels = 4}));
  expect_same(GAUSSLINE_WHITENER, stage_of(gaussline_whitener_create, {4, 2000, GAUSSLINE_PRINCIPAL}),
              Whitener({4, 2000, WhiteningForm::kPrincipal}));
}

TEST(C, SeparatorsGiveTheSameBits) {
  const auto same = [](const gaussline_separator_config& c, const SeparatorConfig& cpp) {
    expect_same(GAUSSLINE_SEPARATOR, stage_of(gaussline_separator_create, c), Separator(cpp));
  };
  same({.channels = 4, .rate_hz = 250}, {.channels = 4, .rate_hz = 250});
  same({.channels = 4, .rate_hz = 250, .revisits = GAUSSLINE_NONE, .learning_highpass_hz = GAUSSLINE_NONE},
       {.channels = 4, .rate_hz = 250, .revisits = 0, .learning_highpass_hz = 0});
  same({4, 8000, GAUSSLINE_LINEAR, 2, 4096, 3, 5}, {4, 8000, Model::kLinear, 2, 4096, 3, 5});
  same({4, 48'000, GAUSSLINE_HOMOMORPHIC}, {4, 48'000, Model::kHomomorphic});
  same({4, 48'000, GAUSSLINE_POST_NONLINEAR}, {4, 48'000, Model::kPostNonlinear});
  same({.channels = 4, .rate_hz = 48'000, .iq = true}, {.channels = 4, .complex = true});

  const std::array values{-5.0F, 0.0F, 5.0F};
  const std::array densities{0.0F, 1.0F, 0.0F};
  const Signal sample = four_mixed(100);
  const std::array<gaussline_source, 2> known{
      {{values.data(), densities.data(), 3}, {sample[0].data(), nullptr, 100}}};
  same({.channels = 4, .rate_hz = 48'000, .components = 2, .sources = known.data(), .source_count = 2},
       {.channels = 4,
        .components = 2,
        .sources = {SourceDistribution::from_density(values, densities),
                    SourceDistribution::from_sample(sample[0])}});
}

TEST(C, PriceAnalysersGiveTheSameBits) {
  const auto same = [](const gaussline_price_config& c, const PriceConfig& cpp) {
    expect_same(GAUSSLINE_PRICE, stage_of(gaussline_price_create, c), PriceAnalyser(cpp));
  };
  same({.channels = 4}, {.channels = 4});
  same({4, GAUSSLINE_NONE, GAUSSLINE_NONE}, {4, 0, kWholeStream});
  same({4, 8, 2048, GAUSSLINE_THEOREM, true, 64}, {4, 8, 2048, PriceMethod::kTheorem, true, 64});
}

TEST(C, DensitiesGiveTheSameBits) {
  expect_same(GAUSSLINE_DENSITY, stage_of(gaussline_density_create, {.channels = 4}),
              Density({.channels = 4}));
  expect_same(GAUSSLINE_DENSITY,
              stage_of(gaussline_density_create, {4, 2048, 2, 3, GAUSSLINE_SKIP_ANOMALIES, 99, true}),
              Density({4, 2048, 2, 3, Anomalies::kSkip, 99, false}));
}

TEST(C, FitsAndReadsADensity) {
  const auto c = stage_of(gaussline_density_create, {.channels = 4, .layers = 2});
  Density cpp({.channels = 4, .layers = 2});
  const std::vector<float> in = four_mixed(500).samples;
  std::vector<float> out(500 * 6);
  EXPECT_EQ(gaussline_density_draw(c.get(), 7, out.data(), 4, 500), GAUSSLINE_NO_ANSWER);
  EXPECT_EQ(gaussline_density_fit(c.get(), in.data(), 2, 500), GAUSSLINE_WRONG_SHAPE);
  EXPECT_EQ(gaussline_density_fit(c.get(), nullptr, 4, 500), GAUSSLINE_NULL_POINTER);
  EXPECT_OK(gaussline_density_fit(c.get(), in.data(), 4, 500));
  cpp.fit(interleaved(in, 4));
  gaussline_density_status status{};
  EXPECT_OK(gaussline_density_get_status(c.get(), &status));
  EXPECT_THAT(status, testing::FieldsAre(true, 0, 0, cpp.status().layers, cpp.status().components));

  std::vector<float> wanted = out;
  EXPECT_OK(gaussline_process(c.get(), in.data(), 4, out.data(), 6, 500));
  cpp.process(interleaved(in, 4), interleaved(wanted, 6));
  EXPECT_EQ(out, wanted);
  EXPECT_EQ(gaussline_process(c.get(), out.data(), 4, out.data(), 6, 500), GAUSSLINE_BAD_ARGUMENT);
  const OutputView view = interleaved(wanted.data(), 500, 4);
  EXPECT_OK(gaussline_density_draw(c.get(), 7, out.data(), 4, 500));
  cpp.draw(view, 7);
  EXPECT_EQ(out, wanted);
  EXPECT_OK(gaussline_density_forward(c.get(), in.data(), out.data(), 4, 500));
  cpp.forward(interleaved(in, 4), view);
  EXPECT_EQ(out, wanted);
  EXPECT_OK(gaussline_density_inverse(c.get(), in.data(), out.data(), 4, 500));
  cpp.inverse(interleaved(in, 4), view);
  EXPECT_EQ(out, wanted);
}

TEST(C, ClassifiersGiveTheSameBits) {
  const std::array labels{"idle", "busy"};
  const std::array priors{1.0, 3.0};
  const std::vector<float> frames = four_mixed(200).samples;
  const auto c = stage_of(gaussline_classifier_create, {4, 1, labels.data()});
  Classifier cpp({4, {"idle"}});
  std::size_t busy = 0;
  EXPECT_OK(gaussline_classifier_class_of(c.get(), "busy", &busy));
  EXPECT_EQ(busy, cpp.class_of("busy"));
  for (const std::size_t index : {0, 1}) {
    EXPECT_OK(gaussline_classifier_learn(c.get(), index, &frames[400 * index], 4, 100));
    cpp.learn(interleaved(&frames[400 * index], 100, 4), index);
  }
  expect_failure(gaussline_classifier_learn(c.get(), 2, frames.data(), 4, 1), GAUSSLINE_BAD_ARGUMENT,
                 "class");
  std::array<gaussline_class_status, 2> classes{};
  EXPECT_OK(gaussline_classifier_classes(c.get(), classes.data(), 2));
  EXPECT_THAT(classes[1], testing::FieldsAre(testing::StrEq("busy"), 100, 0.5));
  expect_same(GAUSSLINE_CLASSIFIER, c, std::move(cpp));

  const auto fitted = stage_of(
      gaussline_classifier_create,
      {4, 2, labels.data(), priors.data(), GAUSSLINE_PRODUCT_KERNEL, GAUSSLINE_PAPER_ESTIMATOR, 128});
  Classifier fitted_cpp({4, {"idle", "busy"}, {1, 3}, ClassDensity::kProductKernel, Estimator::kPaper, 128});
  std::vector<std::size_t> indices(100, 0);
  indices.resize(200, 1);
  EXPECT_OK(gaussline_classifier_fit(fitted.get(), indices.data(), frames.data(), 4, 200));
  fitted_cpp.fit(interleaved(frames, 4), indices);
  expect_same(GAUSSLINE_CLASSIFIER, fitted, std::move(fitted_cpp));
}

TEST(C, ReadsAGaussianizer) {
  const auto c = stage_of(gaussline_gaussianizer_create, {.channels = 4});
  Gaussianizer cpp({.channels = 4});
  const Signal in = four_mixed();
  through_planes(c, in);
  through(cpp, in);
  const auto at = [&](gaussline_marginal_function function, double x) {
    return filled(1, gaussline_gaussianizer_marginal, c.get(), 2, function, &x).front();
  };
  const Marginal& marginal = cpp.marginal(2);
  EXPECT_EQ(at(GAUSSLINE_FORWARD, 0.3), marginal.forward(0.3));
  EXPECT_EQ(at(GAUSSLINE_INVERSE, 0.3), marginal.inverse(0.3));
  EXPECT_EQ(at(GAUSSLINE_PDF, 0.3), marginal.pdf(0.3));
  EXPECT_EQ(at(GAUSSLINE_LOG_DENSITY, 0.3), marginal.log_density(0.3));
  EXPECT_EQ(at(GAUSSLINE_CDF, 0.3), marginal.cdf(0.3));
  EXPECT_EQ(at(GAUSSLINE_QUANTILE, 0.3), marginal.quantile(0.3));
  EXPECT_EQ(at(GAUSSLINE_SCORE, 0.3), marginal.score(0.3));
  EXPECT_EQ(filled(4, gaussline_gaussianizer_kernel_sizes, c.get()), cpp.status().kernel_sizes);
  std::array<float, 4> frame{0, 1, -1, 2};
  EXPECT_OK(gaussline_gaussianizer_inverse(c.get(), frame.data(), frame.data(), 4, 1));
  EXPECT_EQ(frame[2], static_cast<float>(marginal.inverse(-1)));
}

TEST(C, ReadsAWhitener) {
  const auto c = stage_of(gaussline_whitener_create, {.channels = 4});
  Whitener cpp({.channels = 4});
  through_planes(c, four_mixed());
  through(cpp, four_mixed());
  EXPECT_EQ(filled(16, gaussline_whitener_matrix, c.get()), cpp.matrix());
  EXPECT_EQ(filled(4, gaussline_whitener_mean, c.get()), cpp.mean());
  std::size_t rank = 0;
  EXPECT_OK(gaussline_whitener_rank(c.get(), &rank));
  EXPECT_EQ(rank, 4);
}

TEST(C, ReadsASeparatorAndRemovesOutputs) {
  const auto c = stage_of(gaussline_separator_create, {.channels = 4, .rate_hz = 48'000, .components = 3});
  Separator cpp({.channels = 4, .components = 3});
  const Signal in = four_mixed();
  through_planes(c, in);
  through(cpp, in, 3);
  EXPECT_EQ(filled(12, gaussline_separator_unmixing, c.get()), cpp.unmixing());
  EXPECT_EQ(filled(12, gaussline_separator_mixing, c.get()), cpp.mixing());
  EXPECT_EQ(filled(4, gaussline_separator_mean, c.get()), cpp.mean());

  gaussline_separator_status status{};
  std::array<gaussline_output_status, 3> outputs{};
  EXPECT_OK(gaussline_separator_get_status(c.get(), &status));
  EXPECT_OK(gaussline_separator_outputs(c.get(), outputs.data(), 3));
  const SeparatorStatus& wanted = cpp.status();
  EXPECT_THAT(status, testing::FieldsAre(3, wanted.locked, wanted.separated, 3, wanted.dependence,
                                         wanted.relocks, wanted.steady_frames));
  const OutputStatus& last = wanted.outputs[2];
  EXPECT_THAT(outputs[2],
              testing::FieldsAre(true, false, last.separated, false, last.power_share, last.variance,
                                 last.skew, last.excess_kurtosis, last.dependence));

  const std::array<std::size_t, 2> unwanted{0, 2};
  EXPECT_OK(gaussline_separator_remove(c.get(), unwanted.data(), 2));
  cpp.remove(unwanted);
  EXPECT_EQ(through_blocks(c, in).samples, through(cpp, in).samples);
  EXPECT_OK(gaussline_separator_stop_removing(c.get()));
  EXPECT_EQ(status_of(c).output_channels, 3);
}

TEST(C, AnOutputsStatusKeepsTheLayoutOfVersion01) {
  struct Released {
    bool active, silent, separated;
    double power_share, variance, skew, excess_kurtosis, dependence;
  };
  EXPECT_EQ(sizeof(gaussline_output_status), sizeof(Released));
  EXPECT_EQ(offsetof(gaussline_output_status, separated), offsetof(Released, separated));
  EXPECT_EQ(offsetof(gaussline_output_status, power_share), offsetof(Released, power_share));
  EXPECT_EQ(offsetof(gaussline_output_status, dependence), offsetof(Released, dependence));
}

TEST(C, SaysThatAnOutputHasLostItsSource) {
  const auto c = stage_of(gaussline_separator_create, {.channels = 4, .rate_hz = 48'000});
  const std::size_t unwanted = 1;
  EXPECT_OK(gaussline_separator_remove(c.get(), &unwanted, 1));
  std::array<gaussline_output_status, 4> outputs{};
  const Signal in = four_mixed(65'536);
  through_planes(c, in);
  EXPECT_OK(gaussline_separator_outputs(c.get(), outputs.data(), 4));
  EXPECT_TRUE(std::ranges::none_of(outputs, &gaussline_output_status::lost));

  Random random(5);
  through_planes(c, mix(random_mixing(4, random), in));
  EXPECT_OK(gaussline_separator_outputs(c.get(), outputs.data(), 4));
  EXPECT_TRUE(outputs[unwanted].lost);
}

TEST(C, ReadsASensorsCurve) {
  const auto c = stage_of(gaussline_separator_create, {4, 48'000, GAUSSLINE_POST_NONLINEAR});
  Separator cpp({4, 48'000, Model::kPostNonlinear});
  through_planes(c, four_mixed());
  through(cpp, four_mixed());
  gaussline_curve curve{};
  EXPECT_OK(gaussline_separator_curve(c.get(), 1, &curve));
  EXPECT_EQ(curve.knots, cpp.curve(1).knots);
  EXPECT_THAT(curve.readings, testing::ElementsAreArray(cpp.curve(1).readings));
  EXPECT_THAT(curve.values, testing::ElementsAreArray(cpp.curve(1).values));
  float reading = 0.4F;
  EXPECT_OK(gaussline_separator_straighten(c.get(), 1, &reading, &reading, 1));
  EXPECT_EQ(reading, cpp.curve(1).straighten(0.4F));
}

TEST(C, RefusesBadSettings) {
  const auto kept = stage_of(gaussline_whitener_create, {.channels = 1});
  const auto refuses = [&]<class Config>(auto create, const Config& config, const char* words) {
    gaussline_stage* stage = kept.get();
    expect_failure(create(&config, &stage), GAUSSLINE_BAD_ARGUMENT, words);
    EXPECT_EQ(stage, nullptr);
    EXPECT_EQ(create(nullptr, &stage), GAUSSLINE_NULL_POINTER);
    EXPECT_EQ(create(&config, nullptr), GAUSSLINE_NULL_POINTER);
  };
  using Gaussianizing = gaussline_gaussianizer_config;
  using Separating = gaussline_separator_config;
  refuses(gaussline_gaussianizer_create, Gaussianizing{}, "channels must be from 1");
  refuses(gaussline_gaussianizer_create, Gaussianizing{1, SIZE_MAX}, "window");
  refuses(gaussline_gaussianizer_create, Gaussianizing{1, 0, 9}, "unknown estimator");
  refuses(gaussline_whitener_create, gaussline_whitener_config{1, 0, -1}, "form");
  refuses(gaussline_separator_create, Separating{.channels = 2}, "rate");
  refuses(gaussline_separator_create, Separating{2, 100, 3}, "unknown model");
  refuses(gaussline_separator_create, Separating{.channels = 2, .rate_hz = 100, .revisits = -2}, "revisits");
  refuses(gaussline_separator_create, Separating{.channels = 2, .rate_hz = 100, .source_count = SIZE_MAX},
          "sources");
  refuses(gaussline_price_create, gaussline_price_config{1, -2}, "lags");
  refuses(gaussline_price_create, gaussline_price_config{.channels = 2, .pair_count = SIZE_MAX}, "pairs");
}

TEST(C, RefusesBadBlocksWithoutAllocatingOrLearning) {
  const auto handle = stage_of(gaussline_whitener_create, {.channels = 2});
  gaussline_stage* const stage = handle.get();
  std::array<float, 8> samples{};
  float* const x = samples.data();
  const std::array<float*, 2> holed{x, nullptr};
  std::array<gaussline_result, 8> results{};
  const Allocations allocations = allocations_in([&] {
    results = {gaussline_process(nullptr, x, 2, x, 2, 1),
               gaussline_process(stage, nullptr, 2, x, 2, 1),
               gaussline_process(stage, x, 2, nullptr, 2, 1),
               gaussline_process_planes(stage, holed.data(), 2, holed.data(), 2, 1),
               gaussline_process(stage, nullptr, 2, nullptr, 2, 0),
               gaussline_process(stage, x, 2, x + 1, 2, 2),
               gaussline_process(stage, x, 2, x, 2, SIZE_MAX),
               gaussline_process(stage, x, 2, x, 3, 1)};
  });
  EXPECT_THAT(results,
              testing::ElementsAre(GAUSSLINE_NULL_POINTER, GAUSSLINE_NULL_POINTER, GAUSSLINE_NULL_POINTER,
                                   GAUSSLINE_NULL_POINTER, GAUSSLINE_OK, GAUSSLINE_BAD_ARGUMENT,
                                   GAUSSLINE_WRONG_SHAPE, GAUSSLINE_WRONG_SHAPE));
  EXPECT_STREQ(gaussline_last_error(), "the stage takes 2 channels and gives 2, not 2 and 3");
  EXPECT_EQ(allocations.calls, 0);
  EXPECT_EQ(status_of(handle).frames, 0);
}

TEST(C, RefusesBadQuestionsAndStates) {
  const auto handle = stage_of(gaussline_separator_create, {.channels = 2, .rate_hz = 48'000});
  gaussline_stage* const stage = handle.get();
  std::array<double, 4> values{};
  expect_failure(gaussline_whitener_matrix(stage, values.data(), 4), GAUSSLINE_WRONG_STAGE, "another kind");
  expect_failure(gaussline_separator_mixing(stage, values.data(), 3), GAUSSLINE_WRONG_SHAPE,
                 "must be 4, not 3");
  expect_failure(gaussline_separator_mixing(stage, nullptr, 4), GAUSSLINE_NULL_POINTER, "is null");
  expect_failure(gaussline_separator_mixing(nullptr, values.data(), 4), GAUSSLINE_NULL_POINTER, "the stage");
  expect_failure(gaussline_get_status(stage, nullptr), GAUSSLINE_NULL_POINTER, "the status");
  expect_failure(gaussline_reset(nullptr), GAUSSLINE_NULL_POINTER, "the stage");
  expect_failure(gaussline_save(stage, nullptr, nullptr), GAUSSLINE_NULL_POINTER, "is null");
  const std::size_t output = 2;
  expect_failure(gaussline_separator_remove(stage, &output, 1), GAUSSLINE_BAD_ARGUMENT, "to remove");
  gaussline_curve curve{};
  expect_failure(gaussline_separator_curve(stage, 0, &curve), GAUSSLINE_BAD_ARGUMENT, "post-nonlinear");

  const std::vector<std::byte> state = saved(handle);
  gaussline_stage* loaded = nullptr;
  EXPECT_EQ(gaussline_load(GAUSSLINE_WHITENER, state.data(), state.size(), &loaded), GAUSSLINE_BAD_STATE);
  EXPECT_EQ(gaussline_load(GAUSSLINE_SEPARATOR, state.data(), state.size() / 2, &loaded),
            GAUSSLINE_BAD_STATE);
  EXPECT_EQ(gaussline_load(GAUSSLINE_SEPARATOR, nullptr, 0, &loaded), GAUSSLINE_BAD_STATE);
  EXPECT_EQ(gaussline_load(GAUSSLINE_SEPARATOR, nullptr, 9, &loaded), GAUSSLINE_NULL_POINTER);
  EXPECT_EQ(gaussline_load(-1, state.data(), state.size(), &loaded), GAUSSLINE_BAD_ARGUMENT);
  gaussline_destroy(loaded);
}

}  // namespace
}  // namespace gaussline::test
