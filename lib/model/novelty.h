/* Judging how unusual a window of frames is, by a model of normal footage.
 *
 * A window of video is measured against a map of usual motion, and one of the caller's features by
 * its distance from the nearest landmark. The measures are joined into one strangeness, whose
 * rarity among held-out normal windows is the score. */
#ifndef NLDS_MODEL_NOVELTY_H
#define NLDS_MODEL_NOVELTY_H

#include "classify/rarity.h"
#include "model/fusion.h"
#include "model/motion_map.h"

/* The one class of such a model. */
#define NLDS_UNUSUAL_LABEL "unusual"

/* Windows start every `hop` frames. A last one ends with the last frame. */
typedef struct nlds_window_layout {
    size_t length;
    size_t hop;
} nlds_window_layout;

/* The caller's features have only the first. */
typedef struct nlds_measures {
    float by_oddity[NLDS_ODDITIES];
} nlds_measures;

typedef struct nlds_novelty {
    nlds_motion_map *map; /* NULL for the caller's features */
    /* A measure counts by its excess over the first of these, times the second. */
    nlds_measures usual;
    nlds_measures gains;
    nlds_rarity_scale rarities;
    /* The share of strange windows that do not merely continue the window before. */
    double onset_share;
} nlds_novelty;

/* Windows of this length that overlap by three quarters. */
nlds_window_layout nlds_window_layout_of(size_t length);

nlds_window_layout nlds_novelty_get_layout(const nlds_options *options, bool has_features);

size_t nlds_window_layout_count(nlds_window_layout layout, const nlds_timeline *timeline);

/* One of those that are counted, in the timeline's own memory. */
nlds_timeline nlds_window_layout_view(nlds_window_layout layout, const nlds_timeline *timeline,
                                      size_t index);

/* Whether a window has patches or features. Others score 0. */
bool nlds_novelty_can_judge(const nlds_timeline *window);

const nlds_observations *nlds_patches_of(const nlds_timeline *timeline);

/* Runs inside tasks. It reads the novelty's map, or else the fusion. */
nlds_status nlds_novelty_measure(const nlds_novelty *novelty, const nlds_fusion *fusion,
                                 nlds_context *context, const nlds_timeline *window,
                                 nlds_measures *out);

double nlds_novelty_join(const nlds_novelty *novelty, const nlds_measures *measures);

nlds_status nlds_novelty_score_window(const nlds_novelty *novelty, const nlds_fusion *fusion,
                                      nlds_context *context, const nlds_timeline *window,
                                      double *score);

/* The rarity of a clip's strangest window, among normal clips with as much motion. */
nlds_status nlds_novelty_score_clip(const nlds_novelty *novelty, const nlds_fusion *fusion,
                                    nlds_context *context, const nlds_timeline *timeline,
                                    double *score);

/* Where a window that has patches is strangest, in shares of the frame's sides. */
nlds_box nlds_novelty_locate(const nlds_novelty *novelty, const nlds_timeline *window);

/* The score above which something is unusual. */
double nlds_novelty_get_threshold(const nlds_options *options);

void nlds_novelty_write(nlds_writer *writer, const nlds_novelty *novelty);

/* After a failure too, the map is to be freed. */
nlds_status nlds_novelty_read(nlds_reader *reader, bool has_features, nlds_novelty *novelty);

#endif
