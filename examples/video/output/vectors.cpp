#include "output/vectors.hpp"

#include "common/files.hpp"
#include "common/text.hpp"

#include <cstring>
#include <filesystem>

namespace video
{
namespace
{

const std::string npy_start("\x93NUMPY\x01\x00", 8),
    npy_shape_end = ", " + std::to_string(NLDS_EMBEDDING_SIZE) + "), }";

bool is_npy(const std::string &path)
{
    return has_extension(path, ".npy ");
}

std::string names_path(const std::string &path)
{
    return std::filesystem::path(path).replace_extension(".names.txt");
}

std::string csv_heading()
{
    std::string heading = "path";
    for (std::size_t i = 0; i < NLDS_EMBEDDING_SIZE; i++) {
        heading += ",v" + std::to_string(i);
    }
    return heading + "\n";
}

void append_little_endian(std::string &bytes, std::uint64_t value, std::size_t size)
{
    for (std::size_t i = 0; i < size; i++) {
        bytes += static_cast<char>(value >> (8 * i));
    }
}

// Version 1.0 of the format, whose header is padded to a multiple of 64 bytes.
std::string npy_header(std::size_t rows)
{
    constexpr std::size_t size = 128, length_size = 2;
    std::string header = npy_start;
    append_little_endian(header, size - npy_start.size() - length_size, length_size);
    header += "{'descr': '<f8', 'fortran_order': False, 'shape': (" + std::to_string(rows) +
              npy_shape_end;
    header.resize(size - 1, ' ');
    return header + "\n";
}

void write_npy(const std::string &path, const std::vector<NamedVector> &rows)
{
    OutputFile numbers(path), names(names_path(path));
    numbers.write(npy_header(rows.size()));
    for (const NamedVector &row : rows) {
        std::string bytes;
        for (double number : row.numbers) {
            std::uint64_t bits = 0;
            std::memcpy(&bits, &number, sizeof bits);
            append_little_endian(bytes, bits, sizeof bits);
        }
        numbers.write(bytes);
        names.write(printable(row.name) + "\n");
    }
    numbers.finish();
    names.finish();
}

void write_csv(const std::string &path, const std::vector<NamedVector> &rows)
{
    constexpr int places = 7;
    OutputFile file(path);
    file.write(csv_heading());
    for (const NamedVector &row : rows) {
        std::string line = csv_field(row.name);
        for (double number : row.numbers) {
            line += "," + decimal(number, places);
        }
        file.write(line + "\n");
    }
    file.finish();
}

} // namespace

void require_vectors_path(const std::string &path)
{
    require_output(path, "a file of vectors", [&](std::string_view start) {
        return is_npy(path) ? start.rfind(npy_start, 0) == 0 &&
                                  start.substr(0, start.find('\n', npy_start.size() + 2))
                                          .find(npy_shape_end) != std::string_view::npos
                            : start.rfind(csv_heading(), 0) == 0;
    });
    if (is_npy(path)) {
        std::error_code absent;
        require_output(names_path(path), "beside earlier vectors",
                       [&](std::string_view) { return std::filesystem::exists(path, absent); });
    }
}

std::string write_vectors(const std::string &path, const std::vector<NamedVector> &rows)
{
    (is_npy(path) ? write_npy : write_csv)(path, rows);
    return printable(path) + (is_npy(path) ? " and " + printable(names_path(path)) : "");
}

} // namespace video
