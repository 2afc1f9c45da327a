#include "hoof/hoof.h"

#include "core/memory.h"
#include "core/parallel.h"
#include "core/validate.h"
#include "core/view.h"

#include <float.h>
#include <string.h>

enum {
    PIXELS_IN_A_TASK = 1 << 17,
    BINS_ALWAYS_AFFORDED = 1 << 17 /* of all slices together */
};

nlds_status nlds_hoof_create(size_t bins, nlds_hoof **out)
{
    NLDS_TRY(NLDS_CLEAR_OUT(out));
    NLDS_TRY(nlds_validate_size("bins", bins, 1, NLDS_HOOF_MAX_BINS));
    const nlds_hoof hoof = {.bins = bins, .bands = 1};
    return NLDS_NEW_COPY(*out, &hoof, 1);
}

void nlds_hoof_destroy(nlds_hoof *hoof)
{
    nlds_free(hoof);
}

size_t nlds_hoof_get_bins(const nlds_hoof *hoof)
{
    return hoof != NULL ? hoof->bins : 0;
}

nlds_status nlds_hoof_set_bands(nlds_hoof *hoof, size_t bands)
{
    NLDS_TRY(NLDS_NOT_NULL(hoof));
    NLDS_TRY(nlds_validate_size("bands", bands, 1, NLDS_HOOF_MAX_BANDS));
    hoof->bands = bands;
    return NLDS_OK;
}

size_t nlds_hoof_get_bands(const nlds_hoof *hoof)
{
    return hoof != NULL ? hoof->bands : 0;
}

nlds_status nlds_hoof_set_least_length(nlds_hoof *hoof, double least_length)
{
    NLDS_TRY(NLDS_NOT_NULL(hoof));
    NLDS_TRY(nlds_validate_range("least_length", least_length, 0, NLDS_LARGEST_KNOWN_FLOW));
    hoof->least_length = least_length;
    return NLDS_OK;
}

double nlds_hoof_get_least_length(const nlds_hoof *hoof)
{
    return hoof != NULL ? hoof->least_length : 0;
}

size_t nlds_hoof_get_size(const nlds_hoof *hoof)
{
    return hoof != NULL ? hoof->bands * hoof->bins : 0;
}

/* The frame is cut into slices of whole rows, each with a histogram. With bands a slice is one
 * row, since the boundaries are known only once every row is summed; but it is several where the
 * histograms would outgrow the frame. */
typedef struct hoof_job {
    const struct nlds_hoof_loops *loops;
    nlds_hoof_frame frame;
    size_t rows_in_a_task;
    size_t rows_in_a_slice;
    size_t slice_count;
    double *histograms; /* slice_count x padded_bins */
    double *totals;
    uint64_t *scratch;
    size_t row_room;
} hoof_job;

/* The least number whose rounded root reaches the length, so that squares decide as roots would. */
static double least_square_of(double length)
{
    double square = length * length;
    if (square <= DBL_MIN) {
        return DBL_MIN;
    }
    while (sqrt(nextafter(square, 0)) >= length) {
        square = nextafter(square, 0);
    }
    return square;
}

static size_t partials_size(const hoof_job *job)
{
    return NLDS_MAX_FLOAT_LANES * job->frame.padded_bins;
}

/* Counted in 64-bit words: the partial histograms, and three rows of floats at two to a word. */
static size_t scratch_size(const hoof_job *job)
{
    return partials_size(job) + 3 * job->row_room / 2;
}

static nlds_hoof_scratch scratch_of(const hoof_job *job, size_t worker)
{
    uint64_t *partials = job->scratch + worker * scratch_size(job);
    float *rows = (float *)(partials + partials_size(job));
    return (nlds_hoof_scratch){rows, rows + job->row_room, rows + 2 * job->row_room, partials};
}

static nlds_status sum_slices(void *argument, size_t index, size_t worker)
{
    const hoof_job *job = argument;
    const nlds_hoof_scratch scratch = scratch_of(job, worker);
    memset(scratch.partials, 0, scratch_size(job) * sizeof *scratch.partials);
    const size_t start = index * job->rows_in_a_task;
    const size_t end = nlds_min(start + job->rows_in_a_task, job->frame.flow->height);
    size_t slice = start / job->rows_in_a_slice;
    for (size_t top = start; top < end; top += job->rows_in_a_slice, slice++) {
        job->totals[slice] =
            job->loops->sum_rows(&job->frame, top, nlds_min(top + job->rows_in_a_slice, end),
                                 &scratch, job->histograms + slice * job->frame.padded_bins);
    }
    return NLDS_OK;
}

static void add_share(double *restrict band, const double *restrict slice, size_t bins,
                      double share)
{
    for (size_t bin = 0; bin < bins; bin++) {
        band[bin] += share * slice[bin];
    }
}

/* Rows are poured into the bands, top to bottom, each band until it has its part of the total. */
typedef struct pouring {
    size_t bins;
    double band_total;
    double *band;
    size_t later_bands;
    double room;
} pouring;

static bool overflows_band(const pouring *self, double total)
{
    return total > self->room && self->later_bands > 0;
}

static void pour(pouring *self, const double *lengths, double total)
{
    double left = total;
    while (overflows_band(self, left)) {
        add_share(self->band, lengths, self->bins, self->room / total);
        left -= self->room;
        self->room = self->band_total;
        self->band += self->bins;
        self->later_bands--;
    }
    if (left > 0) {
        add_share(self->band, lengths, self->bins, left / total);
        self->room -= left;
    }
}

/* For a slice of several rows that holds a band's boundary. Only one row may be shared between
 * bands, so the slice is summed again in runs of rows, halved until they isolate that row and
 * doubled after it. */
static void pour_in_runs(const hoof_job *job, pouring *self, size_t top, size_t bottom,
                         double *lengths)
{
    const nlds_hoof_scratch scratch = scratch_of(job, 0);
    memset(scratch.partials, 0, scratch_size(job) * sizeof *scratch.partials);
    for (size_t rows = (bottom - top) / 2; top < bottom;) {
        const double total = job->loops->sum_rows(&job->frame, top, top + rows, &scratch, lengths);
        if (rows > 1 && overflows_band(self, total)) {
            rows /= 2;
        } else {
            pour(self, lengths, total);
            top += rows;
            rows = nlds_min(2 * rows, bottom - top);
        }
    }
}

static void fill_bands(const hoof_job *job, size_t bands, double total, double *histogram)
{
    const double band_total = total / (double)bands;
    pouring self = {job->frame.bins, band_total, histogram, bands - 1, band_total};
    memset(histogram, 0, bands * self.bins * sizeof *histogram);
    for (size_t slice = 0; slice < job->slice_count; slice++) {
        double *lengths = job->histograms + slice * job->frame.padded_bins;
        const size_t top = slice * job->rows_in_a_slice;
        const size_t bottom = nlds_min(top + job->rows_in_a_slice, job->frame.flow->height);
        if (bottom - top > 1 && overflows_band(&self, job->totals[slice])) {
            pour_in_runs(job, &self, top, bottom, lengths);
        } else {
            pour(&self, lengths, job->totals[slice]);
        }
    }
}

/* Returns the total length. */
static double combine_slices(const hoof_job *job, size_t bands, double *histogram)
{
    double total = 0;
    for (size_t slice = 0; slice < job->slice_count; slice++) {
        total += job->totals[slice];
    }
    fill_bands(job, bands, total, histogram);
    const size_t size = bands * job->frame.bins;
    for (size_t i = 0; i < size; i++) {
        histogram[i] = total > 0 ? histogram[i] / total : 1 / (double)size;
    }
    return total;
}

nlds_status nlds_hoof_compute(const nlds_hoof *hoof, nlds_context *context, const nlds_flow *flow,
                              const nlds_image *mask, double *histogram, size_t capacity,
                              double *total_length)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(NLDS_NOT_NULL(hoof));
    NLDS_TRY(nlds_validate_flow("flow", flow));
    NLDS_TRY(nlds_validate_mask(mask, flow->width, flow->height));
    NLDS_TRY(nlds_validate_output("histogram", histogram, capacity, hoof->bands, hoof->bins));

    const size_t padded_bins = nlds_round_up(hoof->bins + 1, NLDS_MAX_DOUBLE_LANES);
    /* A vector is no longer than |u| + |v|. The margin covers the rounding of that sum. */
    const float too_short = nextafterf((float)(0.999 * hoof->least_length), 0);
    hoof_job job = {
        .loops = nlds_hoof_loops_for(context),
        .frame = {flow, mask, hoof->bins, padded_bins, least_square_of(hoof->least_length),
                  too_short},
        .rows_in_a_task = nlds_divide_up(PIXELS_IN_A_TASK, flow->width),
        .row_room = nlds_round_up(flow->width, NLDS_MAX_FLOAT_LANES),
    };
    const size_t afforded = nlds_max(flow->width * flow->height, BINS_ALWAYS_AFFORDED);
    job.rows_in_a_slice = hoof->bands > 1
                              ? nlds_max(nlds_divide_up(flow->height * padded_bins, afforded), 1)
                              : job.rows_in_a_task;
    job.rows_in_a_task = nlds_round_up(job.rows_in_a_task, job.rows_in_a_slice);
    job.slice_count = nlds_divide_up(flow->height, job.rows_in_a_slice);
    const size_t tasks = nlds_divide_up(flow->height, job.rows_in_a_task);

    nlds_status status = NLDS_OK;
    NLDS_TRY_OR_CLEAN_UP(
        NLDS_NEW(job.scratch, nlds_parallel_workers(context, tasks) * scratch_size(&job)));
    NLDS_TRY_OR_CLEAN_UP(NLDS_NEW(job.histograms, job.slice_count * (padded_bins + 1)));
    job.totals = job.histograms + job.slice_count * padded_bins;
    NLDS_TRY_OR_CLEAN_UP(nlds_parallel_for(context, "binning flow", tasks, sum_slices, &job));
    const double total = combine_slices(&job, hoof->bands, histogram);
    if (total_length != NULL) {
        *total_length = total;
    }
clean_up:
    nlds_free(job.histograms);
    nlds_free(job.scratch);
    return status;
}
