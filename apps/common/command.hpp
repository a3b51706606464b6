// What a subcommand is. To add one, write its file, name its factory in commands.hpp and list the file in
// CMakeLists.txt. Only command_line.cpp sees the parser, which is slow to compile.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace gaussline::cli {

/// Binds a command's options to its variables. `names` is "--window" or "-o,--output".
class Options {
 public:
  /// Throws std::invalid_argument to refuse the text.
  using Setter = std::function<void(const std::string&)>;

  explicit Options(CLI::App& parser) : parser_(&parser) {}

  /// The heading in --help for the options that follow.
  void group(std::string heading) { heading_ = std::move(heading); }
  /// A name without dashes is a positional argument.
  void required(const std::string& names, const std::string& kind, std::string& target,
                const std::string& help);
  void operands(const std::string& name, std::vector<std::string>& target, const std::string& help);
  void flag(const std::string& names, bool& target, const std::string& help);
  void value(const std::string& names, const std::string& kind, const Setter& set, const std::string& help);
  /// Items with commas between them. The option may be repeated.
  void list(const std::string& names, const std::string& kind, const Setter& add, const std::string& help);

  void text(const std::string& names, const std::string& kind, std::string& target, const std::string& help);
  /// Sets a std::size_t, optional or not.
  void count(const std::string& names, const std::string& kind, auto& target, std::size_t least,
             std::size_t most, const std::string& help) {
    value(
        names, kind,
        [&target, least, most](const std::string& text) { target = to_count(text, least, most); }, help);
  }
  /// Sets a double, optional or not.
  void positive(const std::string& names, const std::string& kind, auto& target, const std::string& help) {
    value(
        names, kind, [&target](const std::string& text) { target = to_positive(text); }, help);
  }
  /// `words` name the enumerators, in their order.
  template <class Enum>
  void choice(const std::string& names, std::optional<Enum>& target, const std::vector<std::string>& words,
              const std::string& help) {
    value(
        names, "NAME",
        [&target, words](const std::string& text) { target = static_cast<Enum>(to_place(text, words)); },
        help);
  }

  static std::size_t to_count(const std::string& text, std::size_t least, std::size_t most);
  static double to_number(const std::string& text);
  static double to_positive(const std::string& text);
  static std::size_t to_place(const std::string& text, const std::vector<std::string>& words);

 private:
  CLI::App* parser_;
  std::string heading_ = "Options";
};

class Command {
 public:
  struct Help {
    std::string name;
    std::string summary;
    /// Shown below the options.
    std::string examples;
  };

  Command() = default;
  Command(const Command&) = delete;
  Command& operator=(const Command&) = delete;
  virtual ~Command() = default;

  [[nodiscard]] virtual Help help() const = 0;
  virtual void declare(Options& options) = 0;
  /// std::invalid_argument gives exit status 2, and any other exception 1.
  virtual void run() = 0;
};

using CommandFactory = std::unique_ptr<Command> (*)();

/// The command that the arguments name, with its options set; null if help or the version was printed
/// instead. Throws std::invalid_argument.
std::unique_ptr<Command> parse_command_line(std::span<const CommandFactory> factories, int argc, char** argv);

/// Runs that command, reports what it throws, and gives the exit status.
int run_program(std::span<const CommandFactory> factories, int argc, char** argv);

}  // namespace gaussline::cli
