// A method of optical flow with all its settings, as the one line of text that a model records.
#ifndef VIDEO_FLOW_SETTINGS_HPP
#define VIDEO_FLOW_SETTINGS_HPP

#include <map>
#include <string>

namespace video::reader
{

class FlowSettings
{
  public:
    // Reads "METHOD NAME=VALUE...". Settings that are left out get their defaults. Throws
    // std::invalid_argument with the cause.
    explicit FlowSettings(const std::string &text = "dis");

    // Names every setting, so that a change of defaults cannot alter what it means.
    std::string text() const;

    const std::string &method() const { return method_; }
    bool is_pythons() const { return is_pythons_; }
    double number(const std::string &name) const { return values_.at(name); }
    int whole(const std::string &name) const { return static_cast<int>(number(name)); }

  private:
    void set(const std::string &assignment);

    bool is_pythons_;
    std::string method_;
    std::map<std::string, double> values_;
};

} // namespace video::reader

#endif
