#include "fuzz/harness.hpp"

namespace gaussline::fuzz {

std::vector<std::string> seeds() {
  return {
      R"({"global":{"core:datatype":"cf32_le","core:sample_rate":1e6},"captures":[{"core:sample_start":0}],)"
      R"("annotations":[{"core:sample_start":2,"core:sample_count":3,"core:label":"burst"}]})",
      R"({"global":{"core:datatype":"ru16_be","core:num_channels":3,"core:dataset":"capture.sigmf-data",)"
      R"("core:trailing_bytes":4,"core:offset":1,"core:metadata_only":false},"captures":[)"
      R"({"core:sample_start":1,"core:header_bytes":2},{"core:sample_start":5,"core:header_bytes":3}]})",
  };
}

void exercise(std::string_view bytes) {
  put_file("capture.sigmf-data", bytes);
  replay(put_file("capture.sigmf-meta", bytes));
}

}  // namespace gaussline::fuzz
