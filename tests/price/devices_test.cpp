#include "gaussline/devices.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <numbers>
#include <stdexcept>

namespace gaussline {
namespace {

void expect_outputs(const std::string& spec, const std::vector<double>& in, const std::vector<double>& out) {
  EXPECT_THAT(parse_device(spec).run(in), testing::Pointwise(testing::DoubleNear(1e-12), out)) << spec;
}

TEST(Devices, EachCurveFollowsItsDefinition) {
  const std::vector<double> in{-3, -0.2, 0, 0.6};
  expect_outputs("sign", in, {-1, -1, 0, 1});
  expect_outputs("clip:0.5", in, {-0.5, -0.2, 0, 0.5});
  expect_outputs("quantise:2", in, {-0.75, -0.25, 0.25, 0.75});
  expect_outputs("quantize:1,4", in, {-2, -2, 2, 2});
  expect_outputs("abs", in, {3, 0.2, 0, 0.6});
  expect_outputs("halfwave", in, {0, 0, 0, 0.6});
  expect_outputs("tanh:2", {1}, {2 * std::tanh(0.5)});
  expect_outputs("poly:1, 0, +2", in, {19, 1.08, 1, 1.72});
  expect_outputs("table:-1,5,0,0,1,10", in, {5, 1, 0, 6});
  expect_outputs("rapp:2,1", {-2, 0, 1e200}, {-std::numbers::sqrt2, 0, 2});
}

TEST(Devices, TheFirstTapIsTheNewestSample) {
  const std::vector<double> in{1, 2, 3, 4};
  expect_outputs("fir:1,10", in, {12, 23, 34});
  expect_outputs("volterra:0.5,x0,-2*x1*x2*x2", in, {0.5 + 3 - 4, 0.5 + 4 - 24});
  expect_outputs("net:2,1,-1,0.5,3,0,0.1,0,-1,7", {1, 3}, {7 + 3 * std::tanh(2.5) - std::tanh(0.1)});
  expect_outputs("fir:1,1 | clip:6 | fir:1,-1", in, {2, 1});
  EXPECT_THAT(devices::fir({1, 1}).driven(20).run(in), testing::ElementsAre(30, 50, 70));
}

TEST(Devices, EnvelopeCurvesTurnThePhase) {
  const auto at = [](const std::string& spec, double r) {
    return parse_device(spec).run_envelopes({&r, 1}).front();
  };
  EXPECT_LT(std::abs(at("saleh:2,1,3,2", 1) - std::polar(1.0, 1.0)), 1e-12);
  EXPECT_LT(std::abs(at("saleh:2,1,3,2|clip:0.5", 1) - std::polar(0.5, 1.0)), 1e-12);
  EXPECT_LT(std::abs(at("amam:1,2,0,3,4,180", 2) - std::complex(0.0, 3.0)), 1e-12);
  EXPECT_LT(std::abs(at("amam:1,2,0,3,4,180", 0.25) - 0.5), 1e-12);
}

TEST(Devices, AnErrorNamesThePartAtFault) {
  for (const auto& [spec, words] : std::vector<std::pair<std::string, std::string>>{
           {"clp:1", "no device named 'clp'"},
           {"clip", "write it as clip:LEVEL"},
           {"clip:-1", "the level must be above 0"},
           {"fir:1,2|poly:1,2x|abs", "part 2 of the device, 'poly:1,2x': '2x' is not a number"},
           {"poly:1,,2", "a number is missing"},
           {"poly:nan", "'nan' is not a number"},
           {"quantise:2.5", "BITS must be a whole number"},
           {"table:1,1,0,0", "must rise"},
           {"table:0,0,1,1,2", "incomplete"},
           {"volterra:x0*x999", "a delay must be from 0 to 127"},
           {"volterra", "write it as volterra:"},
           {"net:2,1,1,1,1,1,1", "each hidden unit needs"},
           {"saleh|fir:1,1", "part 2 of the device, 'fir:1,1': an IQ device cannot"},
           {"", "no device named ''"}}) {
    const std::string& text = spec;
    EXPECT_THAT([&] { parse_device(text); },
                testing::ThrowsMessage<std::invalid_argument>(testing::HasSubstr(words)))
        << spec;
  }
}

TEST(Devices, AnOutputThatIsNotFiniteIsRefused) {
  EXPECT_THROW((void)Device::curve([](double x) { return std::log(x); }).run(std::vector{-1.0}),
               std::domain_error);
}

}  // namespace
}  // namespace gaussline
