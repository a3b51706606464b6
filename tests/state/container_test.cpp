#include <gmock/gmock.h>

#include "gaussline/gaussline.hpp"
#include "state/sections.hpp"

namespace gaussline::test {
namespace {

void expect_refusal(const Sections& sections, const std::string& cause) {
  EXPECT_THAT([&] { return Whitener::load(sections.state()); },
              testing::ThrowsMessage<StateError>(testing::HasSubstr(cause)));
}

const Sections whitener_sections(Whitener({.channels = 2, .channel_names = {"left", "right"}}).save());

TEST(Container, HasTheSectionsThatTheManualLists) {
  std::vector<std::string> permanent;
  for (const Sections::Section& section : whitener_sections.list) {
    if (section.revision == 0) permanent.push_back(section.name);
  }
  EXPECT_THAT(permanent, testing::UnorderedElementsAre("settings", "channel names", "counts", "offsets",
                                                       "moments", "whitening", "levels"));
  EXPECT_EQ(whitener_sections.header, std::string("gaussline state\n\2\0\0\0whitener\0\0\0\0\0\0\0\0", 36));
}

TEST(Container, TakesItsSectionsInAnyOrder) {
  Sections reversed = whitener_sections;
  std::ranges::reverse(reversed.list);
  EXPECT_EQ(Whitener::load(reversed.state()).save(), whitener_sections.state());
}

TEST(Container, PassesOverUnknownScratchButNothingPermanent) {
  Sections more = whitener_sections;
  more.list.push_back({"novelty", 7, "bytes"});
  EXPECT_EQ(Whitener::load(more.state()).save(), whitener_sections.state());
  more.list.back().revision = 0;
  expect_refusal(more, "'novelty'");
}

TEST(Container, NamesWhatIsWrong) {
  Sections lacking = whitener_sections;
  std::erase_if(lacking.list, [](const auto& section) { return section.name == "whitening"; });
  expect_refusal(lacking, "'whitening'");
  Sections newer = whitener_sections;
  newer.header[16] = 3;
  expect_refusal(newer, "version 3");
  for (std::size_t k = 0; k < whitener_sections.list.size(); ++k) {
    Sections longer = whitener_sections;
    longer.list[k].bytes += "x";
    expect_refusal(longer, "malformed");
    Sections shorter = whitener_sections;
    shorter.list[k].bytes.pop_back();
    expect_refusal(shorter, "malformed");
  }
}

}  // namespace
}  // namespace gaussline::test
