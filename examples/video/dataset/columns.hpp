// Which column of a list holds what.
#ifndef VIDEO_COLUMNS_HPP
#define VIDEO_COLUMNS_HPP

#include "dataset/rows.hpp"

namespace video
{

struct Column {
    std::size_t index = no_column;
    double unit = 1; // of a time, in seconds

    explicit operator bool() const { return index != no_column; }
};

struct Columns {
    Column path, label, group, start, end, duration, flow;
    std::size_t count = 0;
};

// Whether it names a column of paths, beyond doubt.
bool is_header(const Fields &row);

// Tells of those that it skips.
Columns columns_of_header(const RowReader &header);

// Of a list without a header. It reads all rows.
Columns columns_of_rows(RowReader &rows);

} // namespace video

#endif
