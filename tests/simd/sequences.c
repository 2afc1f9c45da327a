/* The sequence cue's loops at each level, against their definitions. */
#include "cues/sequence/covariances.h"
#include "cues/sequence/filters.h"
#include "support/generate.h"
#include "support/suite.h"

static nlds_sequence make_sequence(nlds_random *random, size_t channels, size_t length)
{
    const size_t stride = (length + 15) / 16 * 16;
    float *values = scratch(channels * stride, sizeof *values);
    for (size_t i = 0; i < channels * length; i++) {
        values[i / length * stride + i % length] = (float)random_normal(random);
    }
    return (nlds_sequence){channels, length, stride, values, false};
}

static double respond(const nlds_filter_group *group, const nlds_filter *filter,
                      const nlds_sequence *sequence, size_t t)
{
    double sum = 0;
    for (size_t tap = 0; tap < NLDS_FILTER_TAPS; tap++) {
        const bool is_peak =
            tap == filter->peaks[0] || tap == filter->peaks[1] || tap == filter->peaks[2];
        const size_t at = t + tap * group->spacing - 4 * group->spacing;
        for (size_t i = 0; at < sequence->length && i < group->channel_count; i++) {
            sum += (is_peak ? 2.0 : -1.0) / 3 * group->signs[i] *
                   sequence->values[group->channels[i] * sequence->stride + at];
        }
    }
    return sum;
}

START_TEST(shares_equal_those_of_plain_convolutions)
{
    static const size_t lengths[] = {1, 2, 15, 16, 17, 90, 500};
    nlds_random random = {1};
    nlds_context *context = make_context(1, _i);
    nlds_filter_bank *bank = scratch(1, sizeof *bank);
    bank->count = NLDS_MOST_FILTER_GROUPS;
    const nlds_sequence known[] = {make_sequence(&random, 11, 300), make_sequence(&random, 11, 20)};
    assert_ok(nlds_filter_bank_fit(bank, context, 7, known, 2, 300));
    for (size_t trial = 0; trial < COUNT_OF(lengths); trial++) {
        const nlds_sequence sequence = make_sequence(&random, 11, lengths[trial]);
        float *shares = scratch(nlds_filter_bank_size(bank), sizeof *shares);
        assert_ok(nlds_filter_bank_describe(bank, context, &sequence, shares));
        for (size_t i = 0; i < nlds_filter_bank_size(bank); i++) {
            const nlds_filter_group *group = &bank->groups[i / 16];
            const nlds_filter *filter = &group->filters[i / 4 % 4];
            double surely = 0;
            double perhaps = 0;
            for (size_t t = 0; t < sequence.length; t++) {
                const double excess =
                    respond(group, filter, &sequence, t) - filter->thresholds[i % 4];
                surely += excess > 1e-5;
                perhaps += excess > -1e-5;
            }
            const double count = round(shares[i] * (double)sequence.length);
            assert_true(count >= surely && count <= perhaps);
        }
    }
    nlds_context_destroy(context);
}
END_TEST

START_TEST(resolvents_invert_and_distances_sum)
{
    nlds_random random = {2};
    nlds_context *context = make_context(1, _i);
    const struct nlds_sequence_loops *loops = nlds_sequence_loops_for(context);
    for (size_t rows = 2; rows <= NLDS_MOST_STACK_ROWS; rows++) {
        const nlds_sequence factor = make_sequence(&random, rows, 16);
        nlds_stack_matrix matrix = {.rows = rows};
        nlds_stack_matrix sum = {.rows = rows};
        for (size_t i = 0; i < rows; i++) {
            for (size_t j = 0; j < rows; j++) {
                for (size_t k = 0; k < 16; k++) {
                    matrix.entries[i][j] += factor.values[i * 16 + k] * factor.values[j * 16 + k];
                }
            }
        }
        loops->add_resolvent(&matrix, 2, &sum);
        for (size_t i = 0; i < rows; i++) {
            for (size_t j = 0; j < rows; j++) {
                double product = 2.0 * sum.entries[i][j];
                for (size_t k = 0; k < rows; k++) {
                    product += (double)matrix.entries[i][k] * sum.entries[k][j];
                }
                assert_close(product, i == j ? 2 : 0, 1e-4);
            }
        }
        const nlds_sequence other = make_sequence(&random, rows, 16);
        double square = 0;
        for (size_t i = 0; i < rows * 16; i++) {
            square += pow(factor.values[i] - other.values[i], 2);
        }
        assert_close(loops->squared_distance(factor.values, other.values, rows * 16), square, 1e-5);
    }
    nlds_context_destroy(context);
}
END_TEST

/* With one channel and a typical length of 6, a stack is two frames. A query that is the training
 * sequence times 3 has 9 times its covariance, whose logarithm is log 9 more on the diagonal. */
START_TEST(covariances_are_described_by_their_logarithms)
{
    nlds_random random = {3};
    nlds_context *context = make_context(1, _i);
    nlds_delay_embedding *embedding = scratch(1, sizeof *embedding);
    const nlds_sequence sequence = make_sequence(&random, 1, 200);
    float plain[6];
    float larger[6];
    assert_ok(nlds_delay_embedding_fit(embedding, context, &sequence, 1, 6));
    assert_true(nlds_delay_embedding_size(embedding) == 6);
    assert_ok(nlds_delay_embedding_describe(embedding, context, &sequence, plain));
    for (size_t t = 0; t < sequence.length; t++) {
        sequence.values[t] *= 3;
    }
    assert_ok(nlds_delay_embedding_describe(embedding, context, &sequence, larger));
    for (size_t i = 0; i < 6; i++) {
        assert_close(larger[i] - plain[i], i % 3 == 1 ? 0 : log(9), 0.03);
    }
    nlds_context_destroy(context);
}
END_TEST

/* The textbook recursion, for the example in one lane of a block. */
static double warp_plainly(const float *example, const float *query, size_t points, size_t channels)
{
    double sums[NLDS_MOST_WARPED_POINTS + 1][NLDS_MOST_WARPED_POINTS + 1];
    for (size_t i = 0; i <= points; i++) {
        for (size_t j = 0; j <= points; j++) {
            sums[i][j] = i + j == 0 ? 0 : INFINITY;
            if (i > 0 && j > 0 && fabs((double)i - (double)j) <= ceil((double)points / 3)) {
                sums[i][j] = fmin(sums[i - 1][j - 1], fmin(sums[i - 1][j], sums[i][j - 1]));
                for (size_t k = 0; k < channels; k++) {
                    sums[i][j] += pow(
                        query[(i - 1) * channels + k] - example[((j - 1) * channels + k) * 16], 2);
                }
            }
        }
    }
    return sums[points][points];
}

START_TEST(warped_distances_equal_those_of_the_plain_recursion)
{
    nlds_random random = {4};
    nlds_context *context = make_context(1, _i);
    for (size_t points = 1; points <= NLDS_MOST_WARPED_POINTS; points++) {
        const size_t channels = 1 + points * 7 % 16;
        const size_t size = points * channels;
        const float *query = make_sequence(&random, 1, size).values;
        const nlds_warped_examples examples = {21, points, channels,
                                               make_sequence(&random, 1, 32 * size).values};
        float distances[32];
        nlds_sequence_loops_for(context)->warp(&examples, query, distances);
        for (size_t i = 0; i < examples.count; i++) {
            const float *example = examples.values + i / 16 * 16 * size + i % 16;
            assert_close(distances[i], warp_plainly(example, query, points, channels), 1e-5);
        }
    }
    nlds_context_destroy(context);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, warped_distances_equal_those_of_the_plain_recursion, 0,
                        simd_level_count());
    tcase_add_loop_test(tests, shares_equal_those_of_plain_convolutions, 0, simd_level_count());
    tcase_add_loop_test(tests, resolvents_invert_and_distances_sum, 0, simd_level_count());
    tcase_add_loop_test(tests, covariances_are_described_by_their_logarithms, 0,
                        simd_level_count());
}
