/* Smoothing in time and space, as strongly as the measured noise asks for. Clean footage is left as
 * it is, since smoothing blurs fast limbs. */
#ifndef NLDS_FEED_DENOISER_H
#define NLDS_FEED_DENOISER_H

#include "feed/changes.h"

enum {
    NLDS_SMOOTHING_RADIUS = 2, /* in pictures, and in pixels */
    NLDS_NOISE_MEDIAN = 3
};

/* All zeros is before the first picture. Measures are shares of the whole range. */
typedef struct nlds_denoiser {
    size_t measured;  /* pairs of pictures */
    size_t since_cut; /* those of them that the running means cover */
    float latest_noise[NLDS_NOISE_MEDIAN];
    float noise;       /* a running mean of its deviation */
    float contrast;    /* a running mean of the pictures' own */
    float last_change; /* the strongest in the last pair */
    float peak_change; /* that two pairs in a row have reached lately */
    float strength;    /* from 0 to 1 */
    size_t drowned;    /* pairs that show hardly anything but noise */

    float *rows;
    size_t capacity;
} nlds_denoiser;

void nlds_denoiser_release(nlds_denoiser *denoiser);

/* Takes two pictures in a row, of one size. `changes` is only room to work in. */
void nlds_denoiser_measure(nlds_denoiser *denoiser, const nlds_context *context,
                           const nlds_picture *earlier, const nlds_picture *later,
                           nlds_changes *changes, const double *options);

/* Smooths pictures[index] with its neighbours among `count`, into a picture that is made to fit.
 * `interval` is the seconds between working frames. */
nlds_status nlds_denoiser_smooth(nlds_denoiser *denoiser, const nlds_context *context,
                                 const nlds_picture *pictures, size_t count, size_t index,
                                 double interval, const double *options, nlds_picture *out);

#endif
