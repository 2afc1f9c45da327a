#include "classify/rarity.h"

#include "core/error.h"
#include "core/quantile.h"
#include "core/size.h"

#include <math.h>

static const double KNOT_STEP = 0.25;
/* The tail is fitted to this share of the values, or to more if that would be too few. */
static const double TAIL_SHARE = 0.1;
/* Of the tail, in units of where it starts. Copies must not make every other value rare. */
static const double LEAST_SPREAD = 0.05;
static const double LEAST_EVIDENCE = 5;
static const double LEAST_RISE = 1e-4;
static const double LARGEST_KNOT = 1e30;

enum {
    FEW_VALUES = 10
};

double nlds_mean_excess(const float *values, size_t count, double level)
{
    double sum = 0;
    size_t above = 0;
    for (size_t i = 0; i < count; i++) {
        sum += fmax(values[i] - level, 0);
        above += values[i] > level;
    }
    return sum / (double)nlds_max(above, 1);
}

/* What a new value exceeds with this chance, if the tail falls by e over each `spread`. Of n
 * independent values, the k-th highest is exceeded with a chance of k / (n + 1). */
static double find_level(const float *values, size_t count, double independent_share, double chance,
                         double spread)
{
    const double rank = chance * ((double)count * independent_share + 1);
    const size_t above = (size_t)(fmax(floor(rank) - 1, 0) / independent_share);
    const double level =
        count > 0 ? nlds_value_of_rank(values, count, count - nlds_min(above + 1, count)) : 0;
    return level + spread * fmax(-log(rank), 0);
}

/* A count of k rare values is uncertain by about its root. A level allows for that, up to a half.
 */
static double make_cautious(double chance, double independent_count)
{
    return chance * fmax(1 - 1 / sqrt(chance * (independent_count + 1)), 0.5);
}

/* How far out a tail is `odds` times thinner, in spreads that were estimated from so many values.
 * With ample evidence that is log(odds); with less, the true spread may well be larger. */
static double count_spreads(double odds, double evidence)
{
    return evidence * expm1(log(odds) / evidence);
}

nlds_rarity_scale nlds_rarity_scale_fit(const float *values, size_t count, double independent_share)
{
    const double tail_share = fmin(fmax(TAIL_SHARE, FEW_VALUES / (double)(count + 1)), 0.5);
    const double tail_start = find_level(values, count, 1, tail_share, 0);
    const double spread = fmax(nlds_mean_excess(values, count, tail_start),
                               LEAST_SPREAD * (tail_start > 0 ? tail_start : 1));
    const double evidence = fmax(tail_share * (double)count * independent_share, LEAST_EVIDENCE);
    nlds_rarity_scale scale = {{0}};
    for (size_t i = 1; i < NLDS_RARITY_KNOTS; i++) {
        /* The few highest values are too unsteady to lower a level, but they may raise it. */
        const double chance = pow(10, -KNOT_STEP * (double)i);
        const double fitted =
            chance < tail_share ? tail_start + spread * count_spreads(tail_share / chance, evidence)
                                : 0;
        const double seen =
            find_level(values, count, independent_share,
                       make_cautious(chance, (double)count * independent_share), spread);
        const double least = scale.knots[i - 1] + LEAST_RISE * fmax(scale.knots[i - 1], 1);
        scale.knots[i] = fmax(fmax(seen, fitted), least);
    }
    return scale;
}

double nlds_rarity_of(const nlds_rarity_scale *scale, double value)
{
    const double *knots = scale->knots;
    size_t below = 0;
    while (below + 2 < NLDS_RARITY_KNOTS && knots[below + 1] < value) {
        below++;
    }
    const double part = (value - knots[below]) / (knots[below + 1] - knots[below]);
    return fmax(KNOT_STEP * ((double)below + part), 0);
}

/* A chance p becomes n p / (1 + (n - 1) p). That is n p while it is small, and unlike
 * 1 - (1 - p)^n it still tells ordinary values apart. */
double nlds_rarity_among(double rarity, double tries)
{
    return fmax(rarity + log10((1 + (tries - 1) * pow(10, -rarity)) / tries), 0);
}

void nlds_rarity_scale_write(nlds_writer *writer, const nlds_rarity_scale *scale)
{
    nlds_write_doubles(writer, scale->knots, NLDS_RARITY_KNOTS);
}

nlds_status nlds_rarity_scale_read(nlds_reader *reader, nlds_rarity_scale *scale)
{
    for (size_t i = 0; i < NLDS_RARITY_KNOTS; i++) {
        const double least = i > 0 ? scale->knots[i - 1] + LEAST_RISE / 2 : 0;
        NLDS_TRY(
            nlds_read_double(reader, "a level of rarity", least, LARGEST_KNOT, &scale->knots[i]));
        NLDS_TRY(nlds_require(i == 0 || scale->knots[i] > scale->knots[i - 1],
                              "the levels of rarity do not rise"));
    }
    return NLDS_OK;
}
