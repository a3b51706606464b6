#include <fmt/format.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <charconv>
#include <cmath>
#include <stdexcept>

#include "command.hpp"
#include "console.hpp"

namespace gaussline::cli {
namespace {

constexpr const char* kOverview = R"(Start with:
  gaussline demo                              hear a mixture come apart
  gaussline separate talkers.wav -o out.wav   do the same to a recording
  gaussline separate --help                   a command's options and examples

Exit status: 0 done, 1 bad data or a failed write, 2 bad usage.)";

template <class Number>
std::optional<Number> parse_whole_text(const std::string& text) {
  Number number{};
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, number);
  return error == std::errc{} && stop == end ? std::optional(number) : std::nullopt;
}

std::string last_name(const std::string& names) { return names.substr(names.rfind(',') + 1); }

Options::Setter naming_the_option(const std::string& names, const Options::Setter& set) {
  return [name = last_name(names), set](const std::string& text) {
    try {
      // An unset shell variable must not pass for an option left out.
      if (text.empty()) throw std::invalid_argument("a value");
      set(text);
    } catch (const std::invalid_argument& error) {
      throw std::invalid_argument(fmt::format("{} takes {}, not '{}'", name, error.what(), text));
    }
  };
}

}  // namespace

void Options::required(const std::string& names, const std::string& kind, std::string& target,
                       const std::string& help) {
  text(names, kind, target, help);
  parser_->get_option(last_name(names))->required();
}

void Options::operands(const std::string& name, std::vector<std::string>& target, const std::string& help) {
  parser_->add_option(name, target, help)->option_text("...");
}

void Options::flag(const std::string& names, bool& target, const std::string& help) {
  parser_->add_flag(names, target, help)->group(heading_);
}

void Options::value(const std::string& names, const std::string& kind, const Setter& set,
                    const std::string& help) {
  parser_->add_option_function(names, naming_the_option(names, set), help)
      ->option_text(kind)
      ->group(heading_);
}

void Options::list(const std::string& names, const std::string& kind, const Setter& add,
                   const std::string& help) {
  const auto add_each = [add = naming_the_option(names, add)](const CLI::results_t& items) {
    std::ranges::for_each(items, add);
    return true;
  };
  CLI::Option* option = parser_->add_option(names, add_each, help)->delimiter(',')->take_all();
  option->option_text(kind)->group(heading_);
}

void Options::text(const std::string& names, const std::string& kind, std::string& target,
                   const std::string& help) {
  value(
      names, kind, [&target](const std::string& text) { target = text; }, help);
}

std::size_t Options::to_count(const std::string& text, std::size_t least, std::size_t most) {
  const auto count = parse_whole_text<std::size_t>(text);
  if (count && *count >= least && *count <= most) return *count;
  throw std::invalid_argument(fmt::format("a whole number from {} to {}", least, most));
}

double Options::to_number(const std::string& text) {
  const auto number = parse_whole_text<double>(text);
  if (number && std::isfinite(*number)) return *number;
  throw std::invalid_argument("a number");
}

double Options::to_positive(const std::string& text) {
  const double number = to_number(text);
  if (number > 0) return number;
  throw std::invalid_argument("a number above 0");
}

std::size_t Options::to_place(const std::string& text, const std::vector<std::string>& words) {
  const auto word = std::ranges::find(words, text);
  if (word != words.end()) return word - words.begin();
  throw std::invalid_argument(fmt::format("{}", fmt::join(words, " or ")));
}

std::unique_ptr<Command> parse_command_line(std::span<const CommandFactory> factories, int argc,
                                            char** argv) {
  CLI::App parser("Streaming Gaussianization, whitening and source separation.", "gaussline");
  parser.set_version_flag("--version", "gaussline " GAUSSLINE_VERSION);
  parser.require_subcommand(0, 1);
  parser.get_formatter()->label("SUBCOMMAND", "COMMAND");
  parser.group("Commands");

  std::vector<std::unique_ptr<Command>> commands;
  std::vector<std::string> names;
  for (const CommandFactory make : factories) {
    Command& command = *commands.emplace_back(make());
    const Command::Help help = command.help();
    names.push_back(help.name);
    Options options(*parser.add_subcommand(help.name, help.summary)->footer("Examples:\n" + help.examples));
    declare_quiet(options);
    command.declare(options);
  }
  parser.footer(kOverview);
  parser.allow_extras();

  try {
    parser.parse(argc, argv);
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    parser.exit(request, text);
    print_result(text.str());
    return nullptr;
  } catch (const CLI::ParseError& error) {
    throw std::invalid_argument(fmt::format("{} (see --help)", error.what()));
  }
  const std::vector<std::string> strays = parser.remaining();
  if (!strays.empty() || parser.get_subcommands().empty()) {
    throw std::invalid_argument(
        fmt::format("{}; choose from {} (see --help)",
                    strays.empty() ? "no command given" : "'" + strays[0] + "' is not a command",
                    fmt::join(names, ", ")));
  }
  return std::move(commands[Options::to_place(parser.get_subcommands()[0]->get_name(), names)]);
}

}  // namespace gaussline::cli
