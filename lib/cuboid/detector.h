/* The inside of a detector. Cuboids hold one that keeps a covariance with each point. */
#ifndef NLDS_CUBOID_DETECTOR_H
#define NLDS_CUBOID_DETECTOR_H

#include "cuboid/selection.h"

struct nlds_detector {
    double sigma;
    double tau;
    nlds_selection selection;
    /* The stream outlives a reset, since the next clip usually has the same size. */
    nlds_cuboid_stream *stream;
    nlds_cuboid_jobs jobs;
    size_t width;
    size_t height;
    size_t frame_count;
    bool finished;
};

/* A detector without a clip, with the settings of `model`, or the defaults for NULL. */
nlds_detector nlds_detector_like(const nlds_detector *model);
void nlds_detector_free(nlds_detector *detector);

/* `setting` names what the caller wants to change. */
nlds_status nlds_detector_validate_unstarted(const nlds_detector *detector, const char *setting);
nlds_status nlds_detector_validate_finished(const nlds_detector *detector);

/* Adds a frame, and its flow if covariances are kept. */
nlds_status nlds_detector_add(nlds_detector *detector, nlds_context *context,
                              const nlds_image *frame, const nlds_flow *flow,
                              const nlds_image *mask);

/* The most points that the clip can have if it ends now. */
size_t nlds_detector_most_points(const nlds_detector *detector);

#endif
