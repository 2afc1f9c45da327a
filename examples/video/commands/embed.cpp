// The two commands that work on vectors: embed and similar.
#include "commands/commands.hpp"

#include "cache/cache.hpp"
#include "commands/model.hpp"
#include "commands/settings_flags.hpp"
#include "common/files.hpp"
#include "common/text.hpp"
#include "dataset/work.hpp"
#include "footage/playback.hpp"
#include "methods/extraction.hpp"
#include "output/json.hpp"
#include "output/vectors.hpp"

#include <algorithm>
#include <cmath>

namespace video
{
namespace
{

using nlds::check;

// What all clips of one run share.
struct Job {
    explicit Job(const Arguments &arguments)
        : model(load_model(arguments.operands[0], arguments)), cache(cache_of(arguments))
    {
        if (nlds_recognizer_get_purpose(model.recognizer) == NLDS_PURPOSE_FIND_UNUSUAL) {
            throw file_error(arguments.operands[0],
                             "finds unusual events, and gives no vectors; use train --unlabelled");
        }
        embedder = nlds::make<nlds_embedder_create>(model.recognizer, StageBars().context());
    }

    Model model;
    std::shared_ptr<Cache> cache;
    nlds::embedder embedder;
    std::vector<std::string> failures; // a clip that fails does not cost the others their results
};

struct Embedded {
    Vector vector{};
    std::size_t frame_count = 0; // 0 if the clip failed
    bool has_motion = false;
    std::string notes;
};

Embedded embed_clip(const Job &job, const Video &clip)
{
    Features features =
        extract(clip, job.model.format, {{}, false, clip_maker(job.model)}, job.cache.get());
    Embedded result{
        {}, features.frame_count, nlds_clip_has_motion(features.clip), notes_on(clip, features)};
    if (nlds_embedder_embed(job.embedder, nullptr, features.clip, result.vector.data(),
                            result.vector.size()) != NLDS_OK) {
        throw file_error(name_of(clip), printable(nlds_last_error()));
    }
    if (!result.has_motion) {
        result.notes += printable(name_of(clip)) + ": shows no motion\n";
    }
    return result;
}

// The task gives its notes on a clip.
void for_each_clip(Job &job, std::size_t count, const std::function<std::string(std::size_t)> &task)
{
    std::vector<std::string> notes(count);
    std::vector<std::string> failures =
        try_in_parallel("reading clips", count, [&](std::size_t i) { notes[i] = task(i); });
    std::for_each(notes.begin(), notes.end(), tell);
    if (job.cache) {
        job.cache->tell_of_use();
    }
    job.failures.insert(job.failures.end(), failures.begin(), failures.end());
}

int run_embed(const Arguments &arguments)
{
    std::optional<std::string> output = arguments.text("output");
    if (!output) {
        throw UsageError("embed takes MODEL CLIPS... -o FILE");
    }
    require_vectors_path(*output);
    Job job(arguments);
    std::vector<Video> clips =
        find_clips({arguments.operands.begin() + 1, arguments.operands.end()}, job.failures);
    std::vector<NamedVector> rows(clips.size());
    for_each_clip(job, clips.size(), [&](std::size_t i) {
        Embedded embedded = embed_clip(job, probe_part(clips[i]));
        rows[i] = {name_of(clips[i]), embedded.vector};
        return embedded.notes;
    });
    auto has_failed = [](const NamedVector &row) { return row.name.empty(); };
    rows.erase(std::remove_if(rows.begin(), rows.end(), has_failed), rows.end());
    if (!rows.empty()) {
        print("embedded " + counted(rows.size(), "clip") + "; wrote " +
              write_vectors(*output, rows) + "\n");
    }
    throw_any(job.failures);
    return 0;
}

struct Match {
    const Video *clip;
    double start, end, distance;
};

using Matches = std::vector<Match>;

double distance_between(const Vector &query, const double *vector)
{
    double squares = 0;
    for (std::size_t i = 0; i < query.size(); i++) {
        squares += (query[i] - vector[i]) * (query[i] - vector[i]);
    }
    return std::sqrt(squares);
}

// The nearest first, less those that overlap a nearer one of the same clip.
Matches nearest_of(Matches all, std::size_t most)
{
    std::stable_sort(all.begin(), all.end(),
                     [](const Match &a, const Match &b) { return a.distance < b.distance; });
    Matches kept;
    for (auto next = all.begin(); next != all.end() && kept.size() < most; ++next) {
        if (std::none_of(kept.begin(), kept.end(), [&](const Match &nearer) {
                return nearer.clip == next->clip && nearer.start < next->end &&
                       next->start < nearer.end;
            })) {
            kept.push_back(*next);
        }
    }
    return kept;
}

// The search of one clip.
struct Search {
    const Video &clip;
    const Embedded &query;
    Matches matches{};
    bool is_out_of_memory = false; // in the listener, which may not throw
};

void note_window(void *user_data, const nlds_span *window, const double *vector,
                 std::size_t) noexcept
{
    Search &search = *static_cast<Search *>(user_data);
    try {
        search.matches.push_back({&search.clip, nlds_span_get_start_seconds(window),
                                  nlds_span_get_end_seconds(window),
                                  distance_between(search.query.vector, vector)});
    } catch (const std::bad_alloc &) {
        search.is_out_of_memory = true;
    }
}

// These two give their notes.
std::string search_moments(const Job &job, const Video &probed, Search &search)
{
    constexpr std::size_t least_window = 8;
    nlds::scanner scanner =
        nlds::make<nlds_scanner_create_for_vectors>(job.embedder, note_window, &search);
    check(nlds_scanner_set_window(
        scanner,
        std::clamp<std::size_t>(search.query.frame_count, least_window, NLDS_SCANNER_MAX_WINDOW)));
    Playback playback(probed, job.model.format);
    playback.scan(nullptr, job.model.recognizer, scanner);
    if (search.is_out_of_memory) {
        throw std::bad_alloc();
    }
    return notes_on(probed, playback);
}

double seconds_of(const Job &job, const Embedded &embedded)
{
    return static_cast<double>(embedded.frame_count) / job.model.format.frame_rate;
}

std::string search_whole(const Job &job, const Video &probed, Search &search)
{
    Embedded embedded = embed_clip(job, probed);
    double length = length_of(probed) > 0 ? length_of(probed) : seconds_of(job, embedded);
    if (embedded.has_motion) {
        search.matches.push_back({&search.clip, probed.start, probed.start + length,
                                  distance_between(search.query.vector, embedded.vector.data())});
    }
    return embedded.notes;
}

// A trimmed clip may well be a few times as long as another of its kind.
bool is_long(const Video &probed, double query_seconds)
{
    constexpr double longest_clip = 6.5, longest_ratio = 2.5;
    return length_of(probed) == 0 ||
           length_of(probed) > std::max(longest_clip, longest_ratio * query_seconds);
}

Embedded embed_query(const Job &job, const Arguments &arguments)
{
    std::vector<Video> clips = find_clips(arguments.operands[1]);
    if (clips.size() != 1) {
        throw file_error(arguments.operands[1],
                         "holds " + counted(clips.size(), "clip") + ", but the query is one");
    }
    Embedded query = embed_clip(job, probe_part(within_times(clips[0], arguments)));
    if (!query.has_motion) {
        throw std::runtime_error(query.notes);
    }
    tell(query.notes);
    return query;
}

std::string line_of(const Match &match, bool as_json)
{
    const std::string &path = match.clip->path;
    return as_json ? json_line({{"path", valid_utf8(path)},
                                {"start", rounded(match.start, 2)},
                                {"end", rounded(match.end, 2)},
                                {"distance", rounded(match.distance, 3)}})
                   : table_field(path) + "\t" + decimal(match.start, 2) + "\t" +
                         decimal(match.end, 2) + "\t" + decimal(match.distance, 3) + "\n";
}

int run_similar(const Arguments &arguments)
{
    constexpr std::uint64_t usual_top = 10, most_top = 100000;
    arguments.refuse_beside("whole", {{"moments", "", ""}});
    const std::size_t top = arguments.number("top", 1, most_top).value_or(usual_top);
    Job job(arguments);
    const Embedded query = embed_query(job, arguments);
    const std::vector<Video> clips =
        find_clips({arguments.operands.begin() + 2, arguments.operands.end()}, job.failures);
    std::vector<Matches> found(clips.size());
    for_each_clip(job, clips.size(), [&](std::size_t i) {
        Video probed = probe_part(clips[i]);
        Search search{clips[i], query};
        bool by_moments = arguments.has("moments") ||
                          (!arguments.has("whole") && is_long(probed, seconds_of(job, query)));
        std::string notes = (by_moments ? search_moments : search_whole)(job, probed, search);
        found[i] = nearest_of(std::move(search.matches), top);
        return notes;
    });
    Matches all;
    for (const Matches &some : found) {
        all.insert(all.end(), some.begin(), some.end());
    }
    for (const Match &match : nearest_of(std::move(all), top)) {
        print(line_of(match, arguments.has("json")));
    }
    throw_any(job.failures);
    return 0;
}

Flags reading_flags()
{
    return {flow_flag(), mask_flag(), source_rate_flag(), cache_flag()};
}

} // namespace

Command embed_command()
{
    Flags flags = {
        {"output", "FILE", "the file to write: .npy, with the names beside it, or CSV", 'o'}};
    return {"embed",
            "MODEL CLIPS... -o FILE",
            "write a vector for each clip; takes folders and lists",
            2,
            SIZE_MAX,
            flags + reading_flags(),
            run_embed};
}

Command similar_command()
{
    Flags flags = {
        {"top", "N", "how many to list (default 10)"},
        {"start", "TIME", "the query begins at this time of its video"},
        {"end", "TIME", "and ends at this"},
        {"moments", "", "search within every video (default: within long ones)"},
        {"whole", "", "compare every video as a whole"},
        json_flag(),
    };
    return {"similar",
            "MODEL QUERY CLIPS...",
            "list the nearest clips or moments: path, start, end, distance",
            3,
            SIZE_MAX,
            flags + reading_flags(),
            run_similar};
}

} // namespace video
