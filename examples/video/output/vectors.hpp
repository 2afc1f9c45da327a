// Clips' vectors as files: NumPy's .npy with the names beside it, or CSV.
#ifndef VIDEO_VECTORS_HPP
#define VIDEO_VECTORS_HPP

#include <nlds/embedder.h>

#include <array>
#include <string>
#include <vector>

namespace video
{

using Vector = std::array<double, NLDS_EMBEDDING_SIZE>;

struct NamedVector {
    std::string name;
    Vector numbers;
};

// Throws unless the path can be written, and any file that is there holds vectors.
void require_vectors_path(const std::string &path);

// In NumPy's format if the path ends in .npy, and otherwise as CSV. Gives the paths, for a message.
std::string write_vectors(const std::string &path, const std::vector<NamedVector> &rows);

} // namespace video

#endif
