// The tables that the annotation tools BORIS and ELAN export.
#ifndef VIDEO_ANNOTATIONS_HPP
#define VIDEO_ANNOTATIONS_HPP

#include "dataset/folders.hpp"
#include "dataset/rows.hpp"

#include <functional>

namespace video
{

using CandidateSink = std::function<void(Candidate)>;

// Each reader starts at the row that a test of its own accepts. A video is also given without a
// label, so that one in which nothing happens is known.

bool is_boris_header(const Fields &row);
void read_boris(RowReader &row, const CandidateSink &sink);

bool is_elan_header(const Fields &row);
bool is_elan_row(const Fields &row); // an annotation, or a line that names a video
void read_elan(RowReader &row, const CandidateSink &sink);

} // namespace video

#endif
