#include <gmock/gmock.h>

#include "gaussline/gaussline.hpp"
#include "state/sections.hpp"

namespace gaussline::test {
namespace {

void expect_refusal(const Sections& sections, const std::string& cause) {
  EXPECT_THAT([&] { return Whitener::load(sections.state()); },
              testing::ThrowsMessage<StateError>(testing::HasSubstr(cause)));
}

const Sections kWhitener(Whitener({.channels = 2, .channel_names = {"left", "right"}}).save());

TEST(Container, HasTheSectionsThatTheManualLists) {
  std::vector<std::string> permanent;
  for (const Sections::Section& section : kWhitener.list) {
    if (section.revision == 0) permanent.push_back(section.name);
  }
  EXPECT_THAT(permanent, testing::UnorderedElementsAre("settings", "channel names", "counts", "offsets",
                                                       "moments", "whitening", "levels"));
  EXPECT_EQ(kWhitener.header, std::string("gaussline state\n\2\0\0\0whitener\0\0\0\0\0\0\0\0", 36));
}

TEST(Container, TakesItsSectionsInAnyOrder) {
  Sections reversed = kWhitener;
  std::ranges::reverse(reversed.list);
  EXPECT_EQ(Whitener::load(reversed.state()).save(), kWhitener.state());
}

TEST(Container, PassesOverUnknownScratchButNothingPermanent) {
  Sections more = kWhitener;
  more.list.push_back({"novelty", 7, "bytes"});
  EXPECT_EQ(Whitener::load(more.state()).save(), kWhitener.state());
  more.list.back().revision = 0;
  expect_refusal(more, "'novelty'");
}

TEST(Container, NamesWhatIsWrong) {
  Sections lacking = kWhitener;
  std::erase_if(lacking.list, [](const auto& section) { return section.name == "whitening"; });
  expect_refusal(lacking, "'whitening'");
  Sections newer = kWhitener;
  newer.header[16] = 3;
  expect_refusal(newer, "version 3");
  for (std::size_t k = 0; k < kWhitener.list.size(); ++k) {
    Sections longer = kWhitener;
    longer.list[k].bytes += "x";
    expect_refusal(longer, "malformed");
    Sections shorter = kWhitener;
    shorter.list[k].bytes.pop_back();
    expect_refusal(shorter, "malformed");
  }
}

}  // namespace
}  // namespace gaussline::test
