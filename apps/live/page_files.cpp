#include "live/page_files.hpp"

namespace gaussline::live {

const std::map<std::string_view, std::string_view> page_files = {
#include "page_files.inc"
};

}  // namespace gaussline::live
