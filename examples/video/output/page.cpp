#include "output/page.hpp"

#include "common/files.hpp"
#include "output/data_url.hpp"

namespace video
{
namespace
{

const char *const style = R"(
:root { color-scheme: light dark; --faint: #667085; --rule: #8884; }
@media (prefers-color-scheme: dark) { :root { --faint: #a3adbf; } }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 1080px; margin: 2rem auto; padding: 0 1rem;
  overflow-wrap: anywhere; }
h1 { font-size: 2rem; margin: 0 0 .5rem; }
h2 { margin: 2.2rem 0 .2rem; padding-top: 1rem; border-top: 1px solid var(--rule); }
p, dt, small { color: var(--faint); }
p { margin: 0 0 1rem; max-width: 50rem; }
dl { display: grid; grid-template-columns: max-content 1fr; gap: .1rem 1rem; }
dd, figure { margin: 0; }
.scroll { overflow-x: auto; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
td { width: 2.5rem; min-width: 1.8rem; height: 2.1rem; text-align: center; white-space: nowrap;
  border: 1px solid var(--rule); }
.classes th { white-space: nowrap; }
.classes td { padding: 0 .8rem; text-align: right; }
td.total { border: 0; padding-left: .8rem; color: var(--faint); }
th { font-weight: 500; padding: .3rem .6rem; text-align: right; }
th span { display: inline-block; max-inline-size: 12rem; overflow: hidden; white-space: nowrap;
  text-overflow: ellipsis; vertical-align: bottom; }
thead th { text-align: center; vertical-align: bottom; padding: .5rem 0; }
thead span { writing-mode: vertical-rl; transform: rotate(180deg); }
.cards { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(24rem, 100%), 1fr));
  gap: 1.2rem 2rem; }
figcaption { margin-bottom: .3rem; }
figure p { margin: .3rem 0; }
.strip { display: grid; grid-template-columns: repeat(3, 1fr); gap: 3px; }
.strip svg { width: 100%; max-height: 14rem; }
.strip rect { fill: none; stroke: #ffd60a; stroke-width: 1.2; vector-effect: non-scaling-stroke; }
.hoof { display: grid; grid-template-columns: max-content 1fr; gap: 0 .4rem; font-size: .75rem;
  line-height: 1.3; color: var(--faint); }
.hoof div { display: flex; justify-content: space-between; }
.hoof .angles { flex-direction: column; text-align: right; }
.hoof .times { grid-column: 2; }
.hoof img { width: 100%; height: 7rem; image-rendering: pixelated; }
h3 { margin: 1.8rem 0 .2rem; font-size: 1rem; }
h3 small { font-weight: 400; margin-left: .5rem; }
.cards.small { grid-template-columns: repeat(auto-fill, minmax(min(19rem, 100%), 1fr)); }
)";

} // namespace

std::string facts_text(const Facts &facts)
{
    std::string text;
    for (const auto &[name, value] : facts) {
        text.append(name).append(": ").append(value).append("\n");
    }
    return text;
}

std::string page_head(const std::string &origin, const std::string &kind,
                      const std::string &headline, const Facts &facts)
{
    std::string page =
        page_start +
        "<meta name=viewport content=\"width=device-width, initial-scale=1\">\n<title>" +
        html_text(origin) + page_mark + kind + "</title>\n<style>" + style + "</style>\n<h1>" +
        headline + "</h1>\n<dl>\n";
    for (const auto &[name, value] : facts) {
        page += "<dt>" + name + "<dd>" + without_markup(value) + "\n";
    }
    return page + "</dl>\n";
}

std::string html_table(const Table &rows)
{
    std::string table = "<div class=scroll><table class=classes>\n";
    const char *cell = "<th scope=col>";
    for (const std::vector<std::string> &row : rows) {
        table += "<tr><th><span>" + without_markup(row[0]) + "</span>";
        for (std::size_t i = 1; i < row.size(); i++) {
            table += cell + without_markup(row[i]);
        }
        table += "\n";
        cell = "<td>";
    }
    return table + "</table></div>\n";
}

std::string bold(const std::string &name)
{
    return "<b>" + html_text(name) + "</b> ";
}

std::string picture_of(const nlds_image &frame, const std::string &title,
                       const std::string &overlay)
{
    std::string width = std::to_string(frame.width), height = std::to_string(frame.height);
    return "<svg role=img viewBox=\"0 0 " + width + " " + height + "\"><title>" + title +
           "</title><image width=" + width + " height=" + height + " href=\"" +
           photograph_url(frame) + "\" />" + overlay + "</svg>";
}

} // namespace video
