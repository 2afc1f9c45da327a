#include "dataset/folders.hpp"

#include "common/files.hpp"
#include "common/numbered_files.hpp"
#include "common/text.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <filesystem>
#include <functional>
#include <set>

namespace video
{
namespace
{

namespace fs = std::filesystem;

// What file managers and archivers leave behind.
bool is_litter(const std::string &name)
{
    return name.rfind("._", 0) == 0 || name == ".DS_Store" || name == "__MACOSX" ||
           name == "Thumbs.db" || name == "desktop.ini" || name == "@eaDir";
}

bool is_folder(const fs::path &path)
{
    std::error_code failure;
    fs::file_status status = fs::status(path, failure);
    if (failure) {
        throw file_error(path,
                         (fs::is_symlink(path, failure) ? "is a broken symbolic link"
                                                        : "cannot be read: " + failure.message()));
    }
    return fs::is_directory(status);
}

std::vector<fs::path> visible_entries(const fs::path &folder)
{
    std::error_code failure;
    fs::directory_iterator listing(folder, failure);
    if (failure) {
        throw file_error(folder, "cannot be listed: " + failure.message());
    }
    std::vector<fs::path> entries;
    for (const fs::path &entry : std::set<fs::path>(listing, {})) {
        std::string name = entry.filename().string();
        if (is_litter(name)) {
            continue;
        }
        if (name[0] != '.') {
            entries.push_back(entry);
        } else if (is_named_as_video(entry) || fs::is_directory(entry, failure)) {
            tell("skipped " + printable(entry) + ": it is hidden");
        }
    }
    return entries;
}

bool leads_upwards(const fs::path &folder)
{
    fs::path own = fs::absolute(folder);
    while (own.has_relative_path() &&
           (own.filename().empty() || own.filename() == ".")) { // "clips/"
        own = own.parent_path();
    }
    for (fs::path above = own; above.has_relative_path() && above.filename() != "..";) {
        above = above.parent_path();
        if (fs::equivalent(folder, above)) {
            tell("skipped " + printable(folder) + ": it links to a folder above itself");
            return true;
        }
    }
    return false;
}

void collect(const fs::path &folder, const std::string &label, std::vector<Candidate> &found)
{
    if (leads_upwards(folder)) {
        return;
    }
    std::vector<fs::path> entries = visible_entries(folder);
    // Numbered pictures beside videos are their thumbnails.
    if (std::none_of(entries.begin(), entries.end(), is_named_as_video) &&
        holds_numbered_pictures(folder)) {
        found.push_back({{folder}, label, "", true});
        entries.erase(std::remove_if(entries.begin(), entries.end(), std::not_fn(is_folder)),
                      entries.end());
    }
    for (const fs::path &entry : entries) {
        if (is_folder(entry)) {
            collect(entry, label, found);
        } else if (!has_extension(entry, ".flo " + cache_extension + " ")) {
            found.push_back({{entry}, label, "", is_named_as_video(entry)});
        }
    }
}

} // namespace

bool is_named_as_video(const std::string &path)
{
    return has_extension(path, ".3g2 .3gp .asf .avi .divx .dv .f4v .flv .h264 .h265 .hevc .m2ts "
                               ".m2v .m4v .mjpeg .mkv .mov .mp4 .mpeg .mpg .mts .mxf .nut .ogv .qt "
                               ".ts .vob .webm .wmv .y4m ");
}

std::string identity_of(const std::string &path)
{
    struct stat status = {};
    return stat(path.c_str(), &status) == 0
               ? std::to_string(status.st_dev) + ":" + std::to_string(status.st_ino)
               : path;
}

std::vector<Candidate> find_labelled(const std::string &folder)
{
    std::vector<Candidate> found;
    for (const fs::path &entry : visible_entries(folder)) {
        if (is_folder(entry)) {
            std::size_t before = found.size();
            collect(entry, entry.filename(), found);
            if (found.size() == before) {
                tell("skipped " + printable(entry) + ": it holds no videos");
            }
        } else if (is_named_as_video(entry)) {
            tell("skipped " + printable(entry) + ": it is in no label's sub-folder");
        }
    }
    return found;
}

std::vector<Candidate> find_all(const std::string &folder)
{
    std::vector<Candidate> found;
    collect(folder, "", found);
    return found;
}

} // namespace video
