// Opening and writing files, and checks on them that come before the long work.
#ifndef VIDEO_FILES_HPP
#define VIDEO_FILES_HPP

#include "common/paths.hpp"

#include <functional>
#include <stdexcept>
#include <string>

namespace video
{

// That of a cache's entries, which may lie among clips.
inline const std::string cache_extension = ".features";

// "path: cause", in printable text.
std::runtime_error file_error(const std::string &path, const std::string &cause);

// Throws unless the path can be written, and changes nothing.
void require_writable(const std::string &path);

// Likewise, and unless any file that is there is of the output's kind, so that a slip of the hand
// loses nothing.
void require_output(const std::string &path, const std::string &kind,
                    const std::function<bool(std::string_view start)> &is_of_kind);

// The program's pages are known by how they start, and by the mark in their title.
inline const std::string page_start = "<!doctype html>\n<html lang=en>\n<meta charset=utf-8>\n",
                         page_mark = ": nlds-video ";

void require_page_path(const std::string &path);
void require_model_path(const std::string &path);

// Where to write a file, so that an earlier one is kept until the new one is whole.
class Replacement
{
  public:
    explicit Replacement(std::string target);
    Replacement(const Replacement &) = delete;
    Replacement &operator=(const Replacement &) = delete;
    ~Replacement();

    // The target itself, unless that is a regular file already.
    const std::string &path() const { return path_; }
    void commit();

  private:
    std::string target_, path_;
};

// It takes the place of an earlier file when it is finished.
class OutputFile
{
  public:
    explicit OutputFile(const std::string &path);

    void write(const std::string &text);
    void finish();

  private:
    std::string path_;
    Replacement replacement_;
    File file_;
};

void write_file(const std::string &path, const std::string &content);

} // namespace video

#endif
