// Each kind of stage, for the tests that all of them must pass.
#pragma once

#include <gtest/gtest.h>

#include <array>
#include <string>

#include "gaussline/gaussline.hpp"
#include "support/signals.hpp"

namespace gaussline::test {

struct RobustGaussianizer {
  static constexpr const char* kName = "gaussianizer";
  static Gaussianizer make(std::size_t channels) {
    return Gaussianizer({.channels = channels, .window_frames = 1000});
  }
};

struct PaperGaussianizer {
  static constexpr const char* kName = "paper_gaussianizer";
  static Gaussianizer make(std::size_t channels) {
    return Gaussianizer({.channels = channels, .window_frames = 1000, .estimator = Estimator::kPaper});
  }
};

struct SymmetricWhitener {
  static constexpr const char* kName = "whitener";
  static Whitener make(std::size_t channels) {
    return Whitener({.channels = channels, .window_frames = 5000});
  }
};

struct PrincipalWhitener {
  static constexpr const char* kName = "principal_whitener";
  static Whitener make(std::size_t channels) {
    return Whitener({.channels = channels, .window_frames = 5000, .form = WhiteningForm::kPrincipal});
  }
};

struct SoundSeparator {
  static constexpr const char* kName = "separator";
  static Separator make(std::size_t channels) { return Separator({.channels = channels}); }
};

struct SlowSeparator {
  static constexpr const char* kName = "slow_separator";
  static Separator make(std::size_t channels) {
    return Separator({.channels = channels, .rate_hz = 250, .window_frames = 4096, .revisits = 6});
  }
};

struct HomomorphicSeparator {
  static constexpr const char* kName = "homomorphic_separator";
  static Separator make(std::size_t channels) {
    return Separator({.channels = channels, .model = Model::kHomomorphic});
  }
};

struct PostNonlinearSeparator {
  static constexpr const char* kName = "post_nonlinear_separator";
  static Separator make(std::size_t channels) {
    return Separator({.channels = channels, .model = Model::kPostNonlinear});
  }
};

struct ComplexSeparator {
  static constexpr const char* kName = "complex_separator";
  static Separator make(std::size_t channels) { return Separator({.channels = channels, .complex = true}); }
};

struct KnownSourceSeparator {
  static constexpr const char* kName = "known_source_separator";
  static Separator make(std::size_t channels) {
    const auto peaky = SourceDistribution::from_density(std::array{-5.0F, -1.0F, 0.0F, 1.0F, 5.0F},
                                                        std::array{0.0F, 1.0F, 6.0F, 1.0F, 0.0F});
    return Separator({.channels = channels, .sources = {peaky}});
  }
};

/// Gives as many of the density's columns as it has channels, so that it can stand where the other stages do.
class NarrowedDensity : public Density {
 public:
  explicit NarrowedDensity(Density density)
      : Density(std::move(density)), scores_(kFirstBlame + config().channels, 40000) {}
  static NarrowedDensity load(std::span<const std::byte> state) {
    return NarrowedDensity(Density::load(state));
  }

  bool process(InputView in, OutputView out) noexcept {
    if (!Density::process(in, scores_.view().slice(0, out.frames()))) return false;
    for (std::size_t i = 0; i < out.frames() * out.channels(); ++i)
      out(i / out.channels(), i % out.channels()) = scores_[i % out.channels()][i / out.channels()];
    return true;
  }

 private:
  Signal scores_;
};

struct PlainDensity {
  static constexpr const char* kName = "density";
  static NarrowedDensity make(std::size_t channels) {
    return NarrowedDensity(Density({.channels = channels, .window_frames = 4500}));
  }
};

struct TappedDensity {
  static constexpr const char* kName = "tapped_density";
  static NarrowedDensity make(std::size_t channels) {
    return NarrowedDensity(Density({.channels = channels,
                                    .window_frames = 1000,
                                    .taps = 3,
                                    .tap_spacing_frames = 5,
                                    .anomalies = Anomalies::kSkip}));
  }
};

struct RemovingSeparator {
  static constexpr const char* kName = "removing_separator";
  static Separator make(std::size_t channels) {
    Separator separator({.channels = channels});
    separator.remove(std::array<std::size_t, 1>{1});
    return separator;
  }
};

struct KindName {
  template <class Kind>
  static std::string GetName(int /*index*/) {  // NOLINT(readability-identifier-naming): GoogleTest's name
    return Kind::kName;
  }
};

using AllKinds = testing::Types<RobustGaussianizer, PaperGaussianizer, SymmetricWhitener, PrincipalWhitener,
                                SoundSeparator, SlowSeparator, HomomorphicSeparator, PostNonlinearSeparator,
                                ComplexSeparator, KnownSourceSeparator, RemovingSeparator>;

template <class... Kinds>
testing::Types<Kinds..., PlainDensity, TappedDensity> with_densities(testing::Types<Kinds...>);
/// The densities keep the contract too, though their outputs are not signals.
using ContractKinds = decltype(with_densities(AllKinds{}));

/// Takes a stage down every path: coloured sources, a jump, a change of level, a gap, a spike and missing
/// samples.
inline Signal eventful_stream(std::size_t channels, std::size_t frames) {
  Random random(channels);
  Signal s = sources(std::vector(channels, Shape::kLaplace), frames, random);
  colour(s[0], 0.8);
  Signal x = mix(random_mixing(channels, random), s);
  x.paste(frames / 2, mix(random_mixing(channels, random), s.slice(frames / 2, frames - frames / 2)));
  for (float& sample : x[0].subspan(frames / 2)) sample = 30 * sample + 1000;
  x.paste(frames / 4, Signal(channels, frames / 20));
  x[1][frames / 3] = 1e9F;
  std::ranges::fill(x[1].subspan(frames / 5, 40), std::numeric_limits<float>::quiet_NaN());
  return x;
}

}  // namespace gaussline::test
