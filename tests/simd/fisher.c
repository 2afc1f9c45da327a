/* Fisher vectors of floats at each SIMD level, against the formulas in doubles. */
#include "fisher/encoder.h"
#include "support/generate.h"
#include "support/guarded.h"
#include "support/suite.h"

#include <float.h>
#include <math.h>
#include <string.h>

static float *clustered_rows(uint64_t seed, size_t count, size_t dimension)
{
    nlds_random random = {seed};
    float *rows = scratch(count * dimension, sizeof *rows);
    for (size_t i = 0; i < count; i++) {
        const double cluster = (double)nlds_random_index(&random, 5);
        for (size_t j = 0; j < dimension; j++) {
            rows[i * dimension + j] = (float)(3 * sin(cluster * (double)(j + 1)) + 7 +
                                              random_normal(&random) * (1 + 0.1 * (double)j));
        }
    }
    return rows;
}

static nlds_fisher *fit(nlds_context *context, size_t components, size_t gaussians,
                        size_t dimension, const float *rows, size_t count)
{
    nlds_fisher *fisher = NULL;
    const nlds_fisher_settings settings = {components, gaussians, 0.02, 1, 0};
    assert_ok(nlds_fisher_fit_floats(context, &settings, dimension, rows, count, &fisher));
    return fisher;
}

static nlds_reader stored(const nlds_fisher *fisher)
{
    nlds_writer writer = {NULL, 0};
    nlds_fisher_write(&writer, fisher);
    writer = (nlds_writer){scratch(writer.size, 1), 0};
    nlds_fisher_write(&writer, fisher);
    return (nlds_reader){writer.data, writer.size};
}

static size_t next_size(nlds_reader *reader)
{
    size_t size = 0;
    assert_ok(nlds_read_size(reader, "a size", 1, SIZE_MAX, &size));
    return size;
}

static float *next_floats(nlds_reader *reader, size_t count)
{
    float *values = scratch(count, sizeof *values);
    assert_ok(nlds_read_floats(reader, "a number", FLT_MAX, values, count));
    return values;
}

typedef struct model {
    size_t dimension, components, gaussians;
    float *mean, *basis, *weights, *means, *variances;
} model;

static model model_of(const nlds_fisher *fisher)
{
    nlds_reader reader = stored(fisher);
    model self;
    self.dimension = next_size(&reader);
    self.components = next_size(&reader);
    self.mean = next_floats(&reader, self.dimension);
    self.basis = next_floats(&reader, self.dimension * self.components);
    self.gaussians = next_size(&reader);
    self.weights = next_floats(&reader, self.gaussians);
    self.means = next_floats(&reader, self.gaussians * self.components);
    self.variances = next_floats(&reader, self.gaussians * self.components);
    return self;
}

static double coordinate(const model *self, const float *row, size_t component)
{
    double sum = 0;
    for (size_t j = 0; j < self->dimension; j++) {
        sum += ((double)row[j] - self->mean[j]) * self->basis[j * self->components + component];
    }
    return sum;
}

static void add_gradient(const model *self, const float *row, double *gradient)
{
    const size_t half = self->gaussians * self->components;
    double *residuals = scratch(half, sizeof *residuals);
    double *densities = scratch(self->gaussians, sizeof *densities);
    double total = 0;
    for (size_t k = 0; k < self->gaussians; k++) {
        double logarithm = logf(self->weights[k]);
        for (size_t c = 0, i = k * self->components; c < self->components; c++, i++) {
            residuals[i] = (coordinate(self, row, c) - self->means[i]) / sqrtf(self->variances[i]);
            logarithm -= (residuals[i] * residuals[i] + logf(self->variances[i])) / 2;
        }
        total += densities[k] = exp(logarithm);
    }
    for (size_t i = 0; i < half; i++) {
        const size_t k = i / self->components;
        const double share = densities[k] < 1e-4 * total ? 0 : densities[k] / total;
        gradient[i] += share * residuals[i] / sqrtf(self->weights[k]);
        gradient[half + i] +=
            share * (residuals[i] * residuals[i] - 1) / sqrtf(2 * self->weights[k]);
    }
}

/* Signed squares are compared, since the root magnifies rounding near 0. */
static void assert_vector_of(const nlds_fisher *fisher, const float *rows, size_t count,
                             const float *vector)
{
    const model self = model_of(fisher);
    const size_t size = nlds_fisher_get_size(fisher);
    double *gradient = scratch(size, sizeof *gradient);
    for (size_t i = 0; i < count; i++) {
        add_gradient(&self, rows + i * self.dimension, gradient);
    }
    double total = 0;
    for (size_t i = 0; i < size; i++) {
        total += fabs(gradient[i]);
    }
    double error = 0;
    for (size_t i = 0; i < size; i++) {
        error += fabs(vector[i] * fabsf(vector[i]) - gradient[i] / total);
    }
    assert_close(error, 0, 1e-4);
}

static void encode(const nlds_fisher *fisher, const nlds_context *context, const float *rows,
                   size_t stride, size_t count, float *vector)
{
    float *sums = scratch(nlds_fisher_get_sum_count(fisher), sizeof *sums);
    assert_ok(nlds_fisher_accumulate_floats(fisher, context, rows, stride, count, sums));
    nlds_fisher_finish_floats(fisher, sums, vector);
}

START_TEST(vectors_follow_the_formulas_on_tails_and_odd_strides)
{
    static const size_t SHAPES[][4] = {{1, 1, 1, 1},     {7, 3, 5, 23},    {17, 16, 16, 25},
                                       {55, 17, 17, 48}, {33, 5, 70, 101}, {70, 60, 9, 49}};
    nlds_context *context = make_context(1, _i);
    for (size_t s = 0; s < COUNT_OF(SHAPES); s++) {
        const size_t dimension = SHAPES[s][0];
        const size_t count = SHAPES[s][3];
        nlds_fisher *fisher = fit(context, SHAPES[s][1], SHAPES[s][2], dimension,
                                  clustered_rows(s, 900, dimension), 900);
        const size_t size = nlds_fisher_get_size(fisher);
        assert_true(size == 2 * SHAPES[s][1] * SHAPES[s][2]);
        const float *rows = clustered_rows(100 + s, count, dimension);
        const size_t stride = dimension + 3;
        const size_t bytes = ((count - 1) * stride + dimension) * sizeof(float);
        float *spaced = memset(guarded_allocate(bytes), 0xff, bytes);
        for (size_t i = 0; i < count; i++) {
            memcpy(spaced + i * stride, rows + i * dimension, dimension * sizeof *rows);
        }
        float *vector = guarded_allocate(size * sizeof *vector);
        encode(fisher, context, spaced, stride, count, vector);
        assert_vector_of(fisher, rows, count, vector);
        guarded_free(vector, size * sizeof *vector);
        guarded_free(spaced, bytes);
        nlds_fisher_destroy(fisher);
    }
    nlds_context_destroy(context);
}
END_TEST

START_TEST(the_sums_of_two_sets_add_up)
{
    nlds_context *context = make_context(1, _i);
    const float *rows = clustered_rows(1, 500, 10);
    nlds_fisher *fisher = fit(context, 6, 4, 10, rows, 500);
    const size_t sum_count = nlds_fisher_get_sum_count(fisher);
    float *sums = scratch(2 * sum_count, sizeof *sums);
    float vector[48];
    assert_ok(nlds_fisher_accumulate_floats(fisher, context, rows, 10, 30, sums));
    assert_ok(nlds_fisher_accumulate_floats(fisher, context, rows + 300, 10, 20, sums + sum_count));
    for (size_t i = 0; i < sum_count; i++) {
        sums[i] += sums[sum_count + i];
    }
    nlds_fisher_finish_floats(fisher, sums, vector);
    assert_vector_of(fisher, rows, 50, vector);
    encode(fisher, context, NULL, 10, 0, vector);
    for (size_t i = 0; i < COUNT_OF(vector); i++) {
        assert_true(vector[i] == 0);
    }
    nlds_fisher_destroy(fisher);
    nlds_context_destroy(context);
}
END_TEST

START_TEST(a_fit_whitens_and_has_the_same_bytes_on_any_threads)
{
    enum {
        COUNT = 5000,
        DIMENSION = 20,
        COMPONENTS = 4
    };
    const float *rows = clustered_rows(2, COUNT, DIMENSION);
    nlds_context *one = make_context(1, _i);
    nlds_context *three = make_context(3, _i);
    nlds_fisher *fishers[3] = {fit(one, COMPONENTS, 5, DIMENSION, rows, COUNT),
                               fit(three, COMPONENTS, 5, DIMENSION, rows, COUNT)};
    const nlds_reader first = stored(fishers[0]);
    nlds_reader reader = first;
    assert_ok(nlds_fisher_read(&reader, &fishers[2]));
    assert_true(reader.remaining == 0);
    const model self = model_of(fishers[0]);
    for (size_t a = 0; a < COMPONENTS; a++) {
        for (size_t b = 0; b <= a; b++) {
            double sum = 0;
            for (const float *row = rows; row < rows + (size_t)COUNT * DIMENSION;
                 row += DIMENSION) {
                sum += coordinate(&self, row, a) * coordinate(&self, row, b);
            }
            assert_close(sum / COUNT, a == b, 1e-5);
        }
    }
    for (size_t i = 0; i < COUNT_OF(fishers); i++) {
        assert_true(memcmp(stored(fishers[i]).data, first.data, first.remaining) == 0);
        nlds_fisher_destroy(fishers[i]);
    }
    nlds_context_destroy(one);
    nlds_context_destroy(three);
}
END_TEST

START_TEST(few_distinct_rows_give_fewer_components_and_gaussians)
{
    /* All rows but the last few are the first, so that a sample is likely to miss the others. */
    static const size_t COUNTS[][2] = {{1, 1}, {50, 1}, {2, 2}, {3, 3}, {9000, 4}};
    nlds_context *context = make_context(1, _i);
    for (size_t s = 0; s < COUNT_OF(COUNTS); s++) {
        const size_t count = COUNTS[s][0];
        const size_t distinct = COUNTS[s][1];
        float *rows = clustered_rows(3, count, 9);
        for (size_t i = 1; i + distinct <= count; i++) {
            memcpy(rows + i * 9, rows, 9 * sizeof *rows);
        }
        nlds_fisher *fisher = fit(context, 48, 64, 9, rows, count);
        const model self = model_of(fisher);
        assert_true(self.gaussians == distinct);
        assert_true(self.components == (distinct > 1 ? distinct - 1 : 1));
        float vector[24];
        encode(fisher, context, rows, 9, 1, vector);
        double square = 0;
        for (size_t i = 0; i < nlds_fisher_get_size(fisher); i++) {
            square += vector[i] * vector[i];
        }
        assert_close(square, 1, 1e-6);
        nlds_fisher_destroy(fisher);
    }
    nlds_context_destroy(context);
}
END_TEST

void add_tests(TCase *tests)
{
    const int levels = simd_level_count();
    tcase_add_loop_test(tests, vectors_follow_the_formulas_on_tails_and_odd_strides, 0, levels);
    tcase_add_loop_test(tests, the_sums_of_two_sets_add_up, 0, levels);
    tcase_add_loop_test(tests, a_fit_whitens_and_has_the_same_bytes_on_any_threads, 0, levels);
    tcase_add_loop_test(tests, few_distinct_rows_give_fewer_components_and_gaussians, 0, levels);
}
