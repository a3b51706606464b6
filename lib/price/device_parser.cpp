#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>
#include <stdexcept>

#include "base/require.hpp"
#include "gaussline/devices.hpp"

namespace gaussline {
namespace {

using Numbers = std::vector<double>;
constexpr std::size_t kAnyCount = std::numeric_limits<std::size_t>::max();
constexpr std::size_t kMaxDeviceParts = 16;

std::string in_quotes(std::string_view text) { return '\'' + std::string(text) + '\''; }

/// Without the spaces around them.
std::vector<std::string_view> pieces_of(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(separator, start), text.size());
    std::string_view piece = text.substr(start, end - start);
    piece.remove_prefix(std::min(piece.find_first_not_of(' '), piece.size()));
    pieces.push_back(piece.substr(0, piece.find_last_not_of(' ') + 1));
    start = end + 1;
  }
  return pieces;
}

double number_in(std::string_view text) {
  double number = 0;
  const char* const last = text.data() + text.size();
  const auto [end, error] = std::from_chars(text.data() + (text.starts_with('+') ? 1 : 0), last, number);
  if (error != std::errc() || end != last || !std::isfinite(number))
    throw std::invalid_argument(text.empty() ? "a number is missing" : in_quotes(text) + " is not a number");
  return number;
}

std::size_t whole(double number, const std::string& what) {
  require(number >= 0 && number < 1e9 && number == std::floor(number),
          (what + " must be a whole number").c_str());
  return static_cast<std::size_t>(number);
}

double or_else(const Numbers& numbers, std::size_t index, double usual) {
  return index < numbers.size() ? numbers[index] : usual;
}

Numbers column_of(const Numbers& numbers, std::size_t index, std::size_t columns) {
  require(numbers.size() % columns == 0, "its last point is incomplete");
  Numbers column;
  for (std::size_t i = index; i < numbers.size(); i += columns) column.push_back(numbers[i]);
  return column;
}

Device network_from(const Numbers& numbers) {
  const std::size_t taps = whole(numbers.front(), "TAPS");
  require((numbers.size() - 2) % (taps + 2) == 0,
          "each hidden unit needs TAPS weights, a bias and an output weight");
  std::vector<devices::HiddenUnit> units;
  for (const double* unit = &numbers[1]; unit != &numbers.back(); unit += taps + 2)
    units.push_back({Numbers(unit, unit + taps), unit[taps], unit[taps + 1]});
  return devices::network(std::move(units), numbers.back());
}

Device volterra_from(std::string_view text) {
  std::vector<devices::VolterraTerm> terms;
  for (const std::string_view written : pieces_of(text, ',')) {
    devices::VolterraTerm& term = terms.emplace_back(devices::VolterraTerm{.weight = 1});
    for (const std::string_view factor : pieces_of(written, '*')) {
      if (factor.starts_with('x')) {
        term.delays.push_back(whole(number_in(factor.substr(1)), "the delay in " + in_quotes(factor)));
      } else {
        term.weight *= number_in(factor);
      }
    }
  }
  return devices::volterra(std::move(terms));
}

struct DeviceKind {
  std::string_view name;
  std::string_view arguments;
  std::size_t least;
  std::size_t most;
  Device (*make)(const Numbers&);
};

constexpr std::array<DeviceKind, 14> kDeviceKinds{{
    {"sign", "", 0, 0, [](const Numbers&) { return devices::limiter(); }},
    {"clip", ":LEVEL", 1, 1, [](const Numbers& n) { return devices::clipper(n[0]); }},
    {"quantise", ":BITS[,FULL_SCALE]", 1, 2,
     [](const Numbers& n) { return devices::quantiser(whole(n[0], "BITS"), or_else(n, 1, 1)); }},
    {"abs", "", 0, 0, [](const Numbers&) { return devices::full_wave_rectifier(); }},
    {"halfwave", "", 0, 0, [](const Numbers&) { return devices::half_wave_rectifier(); }},
    {"tanh", "[:LEVEL]", 0, 1, [](const Numbers& n) { return devices::soft_clipper(or_else(n, 0, 1)); }},
    {"poly", ":C0,C1,...", 1, kAnyCount, [](const Numbers& n) { return devices::polynomial(n); }},
    {"table", ":IN,OUT,IN,OUT,...", 4, kAnyCount,
     [](const Numbers& n) { return devices::table(column_of(n, 0, 2), column_of(n, 1, 2)); }},
    {"fir", ":H0,H1,...", 1, kAnyCount, [](const Numbers& n) { return devices::fir(n); }},
    {"volterra", ":TERM,TERM,... with terms like -0.1*x0*x2", 1, kAnyCount, nullptr},
    {"net", ":TAPS,(WEIGHTS...,BIAS,OUTPUT_WEIGHT)...,OUTPUT_BIAS", 5, kAnyCount, network_from},
    {"rapp", "[:SATURATION[,SMOOTHNESS]]", 0, 2,
     [](const Numbers& n) { return devices::rapp(or_else(n, 0, 1), or_else(n, 1, 2)); }},
    {"saleh", "[:A,B,C,D]", 0, 4,
     [](const Numbers& n) {
       require(n.size() % 4 == 0, "give all of A,B,C,D or none");
       return n.empty() ? devices::saleh() : devices::saleh(n[0], n[1], n[2], n[3]);
     }},
    {"amam", ":IN,OUT,DEGREES,IN,OUT,DEGREES,...", 6, kAnyCount,
     [](const Numbers& n) {
       return devices::envelope_table(column_of(n, 0, 3), column_of(n, 1, 3), column_of(n, 2, 3));
     }},
}};

const DeviceKind& kind_named(std::string_view name) {
  std::string known;
  for (const DeviceKind& kind : kDeviceKinds) {
    if (kind.name == (name == "quantize" ? "quantise" : name)) return kind;
    known.append(known.empty() ? "" : ", ").append(kind.name);
  }
  throw std::invalid_argument("there is no device named " + in_quotes(name) + "; the devices are " + known);
}

Device parse_part(std::string_view text, const NumberReader& read_numbers) {
  const std::size_t colon = text.find(':');
  const DeviceKind& kind = kind_named(text.substr(0, colon));
  const std::string_view arguments = colon == std::string_view::npos ? "" : text.substr(colon + 1);
  if (kind.make == nullptr && !arguments.empty()) return volterra_from(arguments);
  Numbers numbers;
  if (arguments.starts_with('@') && read_numbers) {
    numbers = read_numbers(std::string(arguments.substr(1)));
    require(std::ranges::all_of(numbers, [](double n) { return std::isfinite(n); }),
            "the file lacks a number");
  } else if (colon != std::string_view::npos) {
    for (const std::string_view piece : pieces_of(arguments, ',')) numbers.push_back(number_in(piece));
  }
  if (numbers.size() < kind.least || numbers.size() > kind.most)
    throw std::invalid_argument("write it as " + std::string(kind.name) + std::string(kind.arguments));
  return kind.make(numbers);
}

}  // namespace

Device parse_device(std::string_view text, const NumberReader& read_numbers) {
  const std::vector<std::string_view> parts = pieces_of(text, '|');
  require_within("a device's parts", parts.size(), 1, kMaxDeviceParts);
  const auto with_name = [&](std::size_t index, const auto& make) {
    try {
      return make(parse_part(parts[index], read_numbers));
    } catch (const std::invalid_argument& error) {
      const std::string place =
          parts.size() > 1 ? "part " + std::to_string(index + 1) + " of the device, " : "the device ";
      throw std::invalid_argument("in " + place + in_quotes(parts[index]) + ": " + error.what());
    }
  };
  Device device = with_name(0, std::identity());
  for (std::size_t index = 1; index < parts.size(); ++index)
    device = with_name(index, [&](const Device& next) { return device.then(next); });
  return device;
}

}  // namespace gaussline
