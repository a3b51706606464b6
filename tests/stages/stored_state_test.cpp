// The files in v1/ are states that format version 1 wrote. They must load, whole, in every later version, so
// they are never written again. Each has learned from the first frames of `stored_stream()`.
// With GAUSSLINE_STORE_STATES set, a file that is missing is written.
#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>

#include "stages/kinds.hpp"
#include "support/measures.hpp"

namespace gaussline::test {
namespace {

constexpr std::size_t kStoredFrames = 6000;

Signal stored_stream(bool complex) {
  Random random(1);
  if (complex) {
    return mix({{1, 0, 0.5, -0.2}, {0, 1, 0.2, 0.5}, {-0.3, 0, 2, 0}, {0, -0.3, 0, 2}},
               sources(std::vector(4, Shape::kBimodal), kStoredFrames + 200, random));
  }
  return mix({{1, 0.5}, {-0.3, 2}}, sources({Shape::kLaplace, Shape::kUniform}, kStoredFrames + 200, random));
}

template <class Stage>
Stage stored_like(const Stage& fresh, const std::string& name) {
  const std::string path = std::string(GAUSSLINE_STORED_STATES) + "/" + name + ".gaussline";
  if (std::getenv("GAUSSLINE_STORE_STATES") != nullptr && !std::filesystem::exists(path)) {
    const std::vector<std::byte> state = fresh.save();
    std::ofstream(path, std::ios::binary)
        .write(reinterpret_cast<const char*>(state.data()), std::ssize(state));
  }
  std::ifstream file(path, std::ios::binary);
  const std::vector<char> bytes(std::istreambuf_iterator<char>(file), {});
  return Stage::load(std::as_bytes(std::span(bytes)));
}

template <class Kind>
class StoredState : public testing::Test {};
using StoredKinds = testing::Types<RobustGaussianizer, SymmetricWhitener, SlowSeparator, SoundSeparator,
                                   HomomorphicSeparator, PostNonlinearSeparator, ComplexSeparator,
                                   KnownSourceSeparator, RemovingSeparator, PlainDensity, TappedDensity>;
TYPED_TEST_SUITE(StoredState, StoredKinds, KindName);

TYPED_TEST(StoredState, Version1CarriesOnWhereItStopped) {
  const Signal x = stored_stream(std::is_same_v<TypeParam, ComplexSeparator>);
  auto fresh = TypeParam::make(x.channels);
  through(fresh, x.slice(0, kStoredFrames));
  auto loaded = stored_like(fresh, TypeParam::kName);
  EXPECT_EQ(loaded.status().counts.frames, kStoredFrames);
  // Another instruction set may have written the file, so the bits need not match.
  const Signal expected = through(fresh, x.slice(kStoredFrames, 200));
  const Signal y = through(loaded, x.slice(kStoredFrames, 200));
  for (std::size_t i = 0; i < y.samples.size(); ++i) ASSERT_NEAR(y.samples[i], expected.samples[i], 0.1);
}

TEST(StoredFit, Version1KeepsItsLayersComponentsAndClasses) {
  const Signal x = stored_stream(false).slice(0, 400);
  for (const DensityConfig& config : {DensityConfig{.channels = 2, .window_frames = 64, .layers = 2},
                                      {.channels = 2, .window_frames = 64, .components = 2}}) {
    Density fresh(config);
    fresh.fit(x.view());
    Density loaded = stored_like(fresh, config.layers > 0 ? "layered_density" : "mixture_density");
    EXPECT_GT(loaded.status().layers + loaded.status().components, 0U);
    EXPECT_NEAR(mean(through(loaded, x)[Density::kLogDensity]), mean(through(fresh, x)[Density::kLogDensity]),
                0.1);
  }
  std::vector<std::size_t> signs;
  for (const float sample : x[0]) signs.push_back(sample > 0 ? 1 : 0);
  for (const ClassDensity density : {ClassDensity::kGaussianized, ClassDensity::kProductKernel}) {
    Classifier fresh({.channels = 2, .labels = {"low", "high"}, .density = density, .window_frames = 256});
    fresh.fit(x.view(), signs);
    Classifier loaded =
        stored_like(fresh, density == ClassDensity::kGaussianized ? "classifier" : "kernel_classifier");
    EXPECT_EQ(loaded.config().labels, fresh.config().labels);
    EXPECT_GT(correlation(through(loaded, x)[1], through(fresh, x)[1]), 0.99);
  }
}

}  // namespace
}  // namespace gaussline::test
