#include "io/channel_names.hpp"

#include <map>
#include <numeric>

#include "gaussline/io/errors.hpp"
#include "io/text.hpp"

namespace gaussline::io {
namespace {

std::string joined(const std::vector<std::string>& words) {
  return std::accumulate(words.begin(), words.end(), std::string());
}

}  // namespace

std::vector<std::string> words_of(std::string_view name) {
  std::vector<std::string> words;
  char previous = ' ';
  for (const char c : name.substr(0, name.find_first_of("(["))) {
    if (is_letter(c)) {
      if (!is_letter(previous) || (is_lower(previous) && is_upper(c))) words.emplace_back();
      words.back() += lowercase({&c, 1});
    }
    previous = c;
  }
  return words;
}

std::string_view bracketed_unit(std::string_view name) {
  const std::size_t open = name.find_last_of("([");
  if (open == std::string_view::npos || !contains(")]", name.back())) return {};
  return trimmed(name.substr(open + 1, name.size() - open - 2));
}

bool names_event_codes(std::string_view name) {
  const std::vector<std::string> words = words_of(name);
  return !words.empty() &&
         (is_one_of(words.back(), {"status", "trigger", "triggers", "trig", "marker", "markers"}) ||
          is_one_of(joined(words), {"event", "events", "eventid", "eventcode", "stim", "sti", "stimulus",
                                    "markerchannel", "triggerchannel", "digitalchannel", "notused"}));
}

bool names_counter(std::string_view name) {
  const std::vector<std::string> words = words_of(name);
  return !words.empty() &&
         (words.back() == "counter" ||
          is_one_of(joined(words), {"index", "idx", "id", "n", "no", "row", "unnamed", "frame", "seq",
                                    "sequence", "packet", "sample", "samples", "sampleindex", "sampleid",
                                    "sampleno", "samplenum", "samplenumber", "samplecount"}));
}

void tidy_names(Description& description) {
  std::map<std::string, std::size_t> uses;
  const auto tidy = [&](auto& named, const std::string& if_nameless) {
    named.unit = printable(named.unit);
    named.name = std::string(trimmed(printable(named.name)));
    const std::string stem = named.name.empty() ? if_nameless : named.name;
    named.name = stem;
    while (!stem.empty() && !uses.emplace(named.name, 1).second) {
      named.name = stem + '-' + std::to_string(++uses[stem]);
    }
  };
  for (std::size_t index = 0; index < description.channels.size(); ++index) {
    Channel& channel = description.channels[index];
    channel.nameless |= trimmed(channel.name).empty();
    tidy(channel, "ch" + std::to_string(index));
  }
  for (TextColumn& column : description.text_columns) tidy(column, "");
}

}  // namespace gaussline::io
