#include "formats/exports.h"

#include <fmt/format.h>

#include "formats/outputs.h"

namespace warplens {

void save_npy(const std::filesystem::path& path, const Shape& shape, const Bytes& values) {
    constexpr size_t preamble_bytes = 10;
    constexpr size_t header_alignment = 64;
    std::string axes =
        shape.columns == 0 ? fmt::format("{},", shape.count) : fmt::format("{}, {},", shape.rows(), shape.columns);
    if (shape.channels > 1) axes += fmt::format(" {},", shape.channels);
    const u32 size = size_of(shape.type);
    std::string header = fmt::format("{{'descr': '{}{}{}', 'fortran_order': False, 'shape': ({}), }}",
                                     size == 1 ? '|' : '<', name_of(shape.type)[0], size, axes);
    header.resize(align_up(preamble_bytes + header.size() + 1, header_alignment) - preamble_bytes - 1, ' ');
    header += '\n';

    std::string file("\x93NUMPY\x01\x00", 8);
    file += {static_cast<char>(header.size() % 256), static_cast<char>(header.size() / 256)};
    file += header;
    file.append(reinterpret_cast<const char*>(values.data()), values.size());
    write_output(path, Output::array, file);
}

}  // namespace warplens
