#include "model/novelty.h"

#include "clip/features.h"
#include "core/memory.h"
#include "core/parallel.h"

#include <math.h>

enum {
    SLABS = 3 /* in a window of video */
};

/* A box is of one slab: the latest that is this share as strange as those before it. */
static const double LATER_SHARE = 0.5;
/* It holds the patches that have this share of the strangest one's strangeness, and lie within
 * this share of the frame from it. Each has a margin. */
static const double BOXED_SHARE = 0.3;
static const float BOXED_REACH = 0.25F;
static const float PATCH_MARGIN = 0.03F;

static const float LARGEST_MEASURE = 1e30F;

nlds_window_layout nlds_window_layout_of(size_t length)
{
    return (nlds_window_layout){length, nlds_max(length / NLDS_WINDOW_OVERLAP, 1)};
}

nlds_window_layout nlds_novelty_get_layout(const nlds_options *options, bool has_features)
{
    return has_features
               ? nlds_window_layout_of((size_t)nlds_own_option(options, NLDS_WINDOW_LENGTH))
               : (nlds_window_layout){(size_t)SLABS * NLDS_PATCH_SLAB, NLDS_PATCH_SLAB};
}

size_t nlds_window_layout_count(nlds_window_layout layout, const nlds_timeline *timeline)
{
    const size_t frame_count = nlds_timeline_count_frames(timeline);
    return 1 + nlds_divide_up(frame_count - nlds_min(frame_count, layout.length), layout.hop);
}

nlds_timeline nlds_window_layout_view(nlds_window_layout layout, const nlds_timeline *timeline,
                                      size_t index)
{
    const size_t end =
        nlds_min(index * layout.hop + layout.length, nlds_timeline_count_frames(timeline));
    return nlds_timeline_view_steps(timeline, end - nlds_min(end, layout.length), end);
}

const nlds_observations *nlds_patches_of(const nlds_timeline *timeline)
{
    return &timeline->observations[nlds_patch_cue_number];
}

bool nlds_novelty_can_judge(const nlds_timeline *window)
{
    return nlds_patches_of(window)->count > 0 || nlds_features_of(window)->count > 0;
}

static nlds_status find_nearest_landmark(const nlds_fusion *fusion, nlds_context *context,
                                         const nlds_timeline *window, float *nearest)
{
    nlds_distances *distances = NULL;
    NLDS_TRY(nlds_fusion_measure_timeline(fusion, context, window, NULL, &distances));
    nlds_fusion_scale(fusion, distances, fusion->count);
    *nearest = LARGEST_MEASURE;
    for (size_t i = 0; i < fusion->count; i++) {
        *nearest = fminf(*nearest, (float)nlds_fusion_join(fusion, &distances[i]));
    }
    nlds_free(distances);
    return NLDS_OK;
}

nlds_status nlds_novelty_measure(const nlds_novelty *novelty, const nlds_fusion *fusion,
                                 nlds_context *context, const nlds_timeline *window,
                                 nlds_measures *out)
{
    *out = (nlds_measures){{0}};
    if (novelty->map == NULL) {
        return find_nearest_landmark(fusion, context, window, out->by_oddity);
    }
    nlds_motion_map_measure(novelty->map, nlds_patches_of(window), out->by_oddity);
    /* A video's first slab has no patches. The mean of the others is noisier, so it counts for
     * less. */
    const float slabs = window->steps[0].frame < NLDS_PATCH_SLAB ? SLABS - 0.5F : SLABS;
    for (size_t i = 0; i < NLDS_ODDITIES; i++) {
        out->by_oddity[i] /= slabs;
    }
    return NLDS_OK;
}

double nlds_novelty_join(const nlds_novelty *novelty, const nlds_measures *measures)
{
    double squares = 0;
    for (size_t i = 0; i < NLDS_ODDITIES; i++) {
        const double excess = fmax((double)measures->by_oddity[i] - novelty->usual.by_oddity[i], 0);
        squares += pow(excess * novelty->gains.by_oddity[i], 2);
    }
    return sqrt(squares);
}

nlds_status nlds_novelty_score_window(const nlds_novelty *novelty, const nlds_fusion *fusion,
                                      nlds_context *context, const nlds_timeline *window,
                                      double *score)
{
    nlds_measures measures = {{0}};
    if (nlds_novelty_can_judge(window)) {
        NLDS_TRY(nlds_novelty_measure(novelty, fusion, context, window, &measures));
    }
    *score = nlds_rarity_of(&novelty->rarities, nlds_novelty_join(novelty, &measures));
    return NLDS_OK;
}

nlds_status nlds_novelty_score_clip(const nlds_novelty *novelty, const nlds_fusion *fusion,
                                    nlds_context *context, const nlds_timeline *timeline,
                                    double *score)
{
    const nlds_window_layout layout =
        nlds_novelty_get_layout(fusion->options, novelty->map == NULL);
    const size_t count = nlds_window_layout_count(layout, timeline);
    double highest = 0;
    double judged = 0;
    for (size_t i = 0; i < count; i++) {
        const nlds_timeline window = nlds_window_layout_view(layout, timeline, i);
        double rarity = 0;
        NLDS_TRY(nlds_parallel_report(context, "judging windows", i, count));
        NLDS_TRY(nlds_novelty_score_window(novelty, fusion, context, &window, &rarity));
        highest = fmax(highest, rarity);
        judged += nlds_novelty_can_judge(&window);
    }
    NLDS_TRY(nlds_parallel_report(context, "judging windows", count, count));
    *score = nlds_rarity_among(highest, 1 + fmax(judged - 1, 0) * novelty->onset_share);
    return NLDS_OK;
}

static double judge_patch(const nlds_novelty *novelty, const nlds_flow_patch *patch)
{
    nlds_measures surprises;
    nlds_motion_map_look_up(novelty->map, patch, surprises.by_oddity);
    return nlds_novelty_join(novelty, &surprises);
}

static nlds_box box_around(const nlds_flow_patch *patch, float margin)
{
    const float x = ((float)patch->x + 0.5F) / NLDS_PATCH_LEVELS;
    const float y = ((float)patch->y + 0.5F) / NLDS_PATCH_LEVELS;
    return nlds_box_padded((nlds_box){x, y, x, y}, margin);
}

static size_t find_strangest(const nlds_novelty *novelty, const nlds_observations *patches)
{
    size_t strangest = 0;
    double highest = 0;
    for (size_t i = 0; i < patches->count; i++) {
        const double strangeness = judge_patch(novelty, nlds_observation_at(patches, i));
        const bool is_later = patches->frames[i] > patches->frames[strangest];
        if (strangeness > (is_later ? LATER_SHARE * highest : highest)) {
            strangest = i;
            highest = strangeness;
        }
    }
    return strangest;
}

nlds_box nlds_novelty_locate(const nlds_novelty *novelty, const nlds_timeline *window)
{
    const nlds_observations *all = nlds_patches_of(window);
    const size_t index = find_strangest(novelty, all);
    const nlds_flow_patch *strangest = nlds_observation_at(all, index);
    const nlds_observations slab =
        nlds_observations_view(all, all->frames[index], all->frames[index] + 1);
    const nlds_flow_patch *patches = nlds_observation_at(&slab, 0);
    const double least = BOXED_SHARE * judge_patch(novelty, strangest);
    const nlds_box surroundings = box_around(strangest, BOXED_REACH);
    nlds_box box = NLDS_EMPTY_BOX;
    for (size_t i = 0; i < slab.count; i++) {
        const nlds_box own = box_around(&patches[i], PATCH_MARGIN);
        if (nlds_box_holds(surroundings, own) && judge_patch(novelty, &patches[i]) >= least) {
            box = nlds_box_union(box, own);
        }
    }
    return nlds_box_clipped(box, (nlds_box){0, 0, 1, 1});
}

double nlds_novelty_get_threshold(const nlds_options *options)
{
    return -log10(nlds_own_option(options, NLDS_FALSE_ALARM_RATE));
}

void nlds_novelty_write(nlds_writer *writer, const nlds_novelty *novelty)
{
    nlds_write_floats(writer, novelty->usual.by_oddity, NLDS_ODDITIES);
    nlds_write_floats(writer, novelty->gains.by_oddity, NLDS_ODDITIES);
    nlds_rarity_scale_write(writer, &novelty->rarities);
    nlds_write_double(writer, novelty->onset_share);
    if (novelty->map != NULL) {
        nlds_motion_map_write(writer, novelty->map);
    }
}

nlds_status nlds_novelty_read(nlds_reader *reader, bool has_features, nlds_novelty *novelty)
{
    for (size_t i = 0; i < NLDS_ODDITIES; i++) {
        NLDS_TRY(nlds_read_floats(reader, "a usual measure", LARGEST_MEASURE,
                                  &novelty->usual.by_oddity[i], 1));
        NLDS_TRY(nlds_require(novelty->usual.by_oddity[i] >= 0, "a usual measure is negative"));
    }
    NLDS_TRY(nlds_read_floats(reader, "a measure's gain", LARGEST_MEASURE, novelty->gains.by_oddity,
                              NLDS_ODDITIES));
    NLDS_TRY(nlds_rarity_scale_read(reader, &novelty->rarities));
    NLDS_TRY(nlds_read_double(reader, "the share of onsets", 0, 1, &novelty->onset_share));
    if (has_features) {
        return NLDS_OK;
    }
    NLDS_TRY(nlds_motion_map_create(&novelty->map));
    return nlds_motion_map_read(reader, novelty->map);
}
