#include "fuzz/harness.hpp"
#include "io/handmade.hpp"

namespace gaussline::fuzz {

std::vector<std::string> seeds() {
  using namespace handmade;
  const Edf plain{.records = "2"};
  const Edf gapped{
      .signals = {Signal{}, {"Slow", 1}, annotation_signal()}, .records = "2", .variant = "EDF+D"};
  const Edf biosemi{.signals = {Signal{}, {"Status", 1}}, .records = "-1", .magic = "\377BIOSEMI"};
  return {
      plain.header() + integers({1, 2, 3, 4}, 2),
      gapped.header() + integers({1, 2, 3}, 2) + annotation_record("+0.5||$+1~2|Blink|$") +
          integers({4, 5, 6}, 2) + annotation_record("+4||Lights off|$"),
      biosemi.header() + integers({1, -2, 70000, 3, 4, 70001}, 3),
  };
}

void exercise(std::string_view bytes) {
  // Writing takes far longer than reading, so only some inputs are copied.
  replay(put_file("signals.edf", bytes), std::hash<std::string_view>()(bytes) % 16 == 0 ? "edf" : "");
}

}  // namespace gaussline::fuzz
