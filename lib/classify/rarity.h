/* How rare a high value is, judged from a sample of ordinary ones. A rarity of r means that one
 * ordinary value in 10^r is higher. Beyond the sample, the tail is taken to be exponential. */
#ifndef NLDS_CLASSIFY_RARITY_H
#define NLDS_CLASSIFY_RARITY_H

#include "core/record.h"

enum {
    NLDS_RARITY_KNOTS = 33
};

typedef struct nlds_rarity_scale {
    double knots[NLDS_RARITY_KNOTS]; /* the values at even steps of rarity from 0; they rise */
} nlds_rarity_scale;

/* The mean by which those of the values that exceed `level` do so; 0 if none does. */
double nlds_mean_excess(const float *values, size_t count, double level);

/* The values are 0 or more, and there may be none. Of high ones, this share, above 0, are
 * independent. */
nlds_rarity_scale nlds_rarity_scale_fit(const float *values, size_t count,
                                        double independent_share);

/* 0 or more, and rising with the value without bound. */
double nlds_rarity_of(const nlds_rarity_scale *scale, double value);

/* The rarity of the highest of `tries` independent values, from that of the value itself. */
double nlds_rarity_among(double rarity, double tries);

void nlds_rarity_scale_write(nlds_writer *writer, const nlds_rarity_scale *scale);
nlds_status nlds_rarity_scale_read(nlds_reader *reader, nlds_rarity_scale *scale);

#endif
