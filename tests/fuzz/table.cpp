#include "fuzz/harness.hpp"

namespace gaussline::fuzz {

std::vector<std::string> seeds() {
  return {
      "time (ms),x,y,note\n0,1.5,-2,\"a \"\"b\"\"\nc\"\n10,NaN,3e2,\n20,-,4,=1\n",
      "\uFEFFRun 4;;\r\n\r\nZeit;Kraft;Weg\r\ns;N;mm\r\n0,00;1.234,5;\u22122\r\n0,01;2,25;\r\n;;\r\n",
      "%Sample Rate = 0.25 kHz\n0, 5.1, 12:00:53.329, 1557936053329\n1, 5.2, 12:00:53.336, 1557936053336\n",
      "\"date\",\"v\"\n\"1\",\"2015-02-02T14:19:00+01:00\",2\n\"2\",\"2015-02-02T14:20:00+01:00\",3\n",
      "# t a (V) status\n  0.0\t1 0\n  0.5\t2 0\n  1.0\t#DIV/0! 1\n",
      ",0,1\n0,0.5,0.25\n1,0.5,\n2,1,2",
      "x\n1,5\n2,25\n",
      "Date|sample\r01/02/2024 11:59 PM|1\r02/02/2024 12:00 AM|2\r",
  };
}

void exercise(std::string_view bytes) { replay(put_file("table.csv", bytes), "csv"); }

}  // namespace gaussline::fuzz
