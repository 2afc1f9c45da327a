/* What the three cues compare of a stretch of moments, as it is and mirrored. */
#ifndef NLDS_RECOGNIZER_SUMMARY_H
#define NLDS_RECOGNIZER_SUMMARY_H

#include "emd/emd.h"
#include "recognizer/options.h"
#include "recognizer/track.h"

#include <nlds/codebook.h>
#include <nlds/system.h>

enum {
    /* The layout's mean over time, then its deviation. */
    NLDS_PROFILE_SIZE = 2 * NLDS_LAYOUT_SIZE,
    NLDS_SUMMARY_CUBOIDS = 100,
    NLDS_AS_FILMED = 0,
    NLDS_MIRRORED = 1,
    NLDS_SIDES = 2
};

/* How many cuboids fall on each word that has any. No words means no cuboids. */
typedef struct nlds_word_counts {
    size_t count;
    uint32_t words[NLDS_SUMMARY_CUBOIDS]; /* rising */
    double shares[NLDS_SUMMARY_CUBOIDS];  /* sum to 1 */
} nlds_word_counts;

static inline nlds_signature nlds_word_counts_signature(const nlds_word_counts *counts)
{
    return (nlds_signature){counts->count, counts->words, counts->shares};
}

typedef struct nlds_summary {
    nlds_system *system; /* histograms of flow are their own mirror image */
    double profiles[NLDS_SIDES][NLDS_PROFILE_SIZE];
    size_t descriptor_count;
    double *descriptors;                /* until nlds_summary_assign_words() */
    nlds_word_counts words[NLDS_SIDES]; /* after it */
} nlds_summary;

/* Fills a zeroed summary of a track that is not empty. After a failure too, release it. */
nlds_status nlds_summary_init(nlds_summary *summary, nlds_context *context,
                              const nlds_options *options, const nlds_track *track);
nlds_status nlds_summary_assign_words(nlds_summary *summary, nlds_context *context,
                                      const nlds_codebook *codebook);
void nlds_summary_release(nlds_summary *summary);

#endif
