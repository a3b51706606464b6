// Recordings on disk and in pipes (target gaussline::io). docs/formats.md describes the formats.
//
//   auto reader = io::open_reader("in.edf");
//   auto writer = io::open_writer("out.csv", reader->description());
//   while (const std::size_t frames = reader->read(block)) {
//     writer->write(block.slice(0, frames), reader->extras());
//   }
//   writer->commit();
//
// Everything streams: memory does not depend on a recording's length. The path "-" is standard input or
// output.
#pragma once

#include "gaussline/io/description.hpp"
#include "gaussline/io/errors.hpp"
#include "gaussline/io/output_file.hpp"
#include "gaussline/io/reader.hpp"
#include "gaussline/io/table_writer.hpp"
#include "gaussline/io/writer.hpp"
