#include "emd/signatures.h"

#include "core/memory.h"
#include "core/validate.h"

#include <float.h>
#include <stdbool.h>
#include <string.h>

enum {
    RUN = 8
};

/* Most of a signature is zeros, which this skips a run at a time. */
static bool is_zero_run(const double *masses)
{
    uint64_t any = 0;
    for (size_t i = 0; i < RUN; i++) {
        uint64_t bits = 0;
        memcpy(&bits, &masses[i], sizeof bits);
        any |= bits;
    }
    return any == 0;
}

/* Lists the words whose mass is not 0, writing up to one entry past them. */
static size_t list_words(const double *masses, size_t length, uint32_t *words)
{
    size_t count = 0;
    for (size_t start = 0; start < length; start += RUN) {
        const size_t end = nlds_min(start + RUN, length);
        if (end - start == RUN && is_zero_run(&masses[start])) {
            continue;
        }
        for (size_t word = start; word < end; word++) {
            words[count] = (uint32_t)word;
            count += masses[word] != 0;
        }
    }
    return count;
}

/* Unlists the words whose mass is below 0 by no more than rounding. */
static size_t drop_rounding(const double *masses, uint32_t *words, size_t count)
{
    double largest = 0;
    for (size_t i = 0; i < count; i++) {
        largest = masses[words[i]] > largest ? masses[words[i]] : largest;
    }
    const double allowed = nlds_rounding_below_zero(largest);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const double mass = masses[words[i]];
        words[kept] = words[i];
        kept += !(mass < 0 && mass >= -allowed);
    }
    return kept;
}

static nlds_status validate_signature(const char *name, size_t index, const double *masses,
                                      const uint32_t *words, size_t count)
{
    if (count == 0) {
        return NLDS_FAIL(NLDS_ERROR_DATA, "signature %zu of %s is all zeros, so it has no mass",
                         index, name);
    }
    for (size_t i = 0; i < count; i++) {
        if (!(masses[words[i]] > 0 && masses[words[i]] <= DBL_MAX)) {
            return NLDS_FAIL(NLDS_ERROR_DATA,
                             "signature %zu of %s holds %g at word %zu, but a mass must be finite "
                             "and not negative",
                             index, name, masses[words[i]], (size_t)words[i]);
        }
    }
    if (count > NLDS_EMD_MAX_SUPPORT) {
        return NLDS_FAIL(NLDS_ERROR_LIMIT,
                         "signature %zu of %s has mass on %zu words, but the limit is %d", index,
                         name, count, NLDS_EMD_MAX_SUPPORT);
    }
    return NLDS_OK;
}

static nlds_status read_set(nlds_signature_set *set, const char *name, const double *masses,
                            size_t count, size_t length)
{
    NLDS_TRY(NLDS_NEW(set->signatures, count));
    size_t capacity = 0;
    size_t used = 0;
    for (size_t i = 0; i < count; i++) {
        NLDS_TRY(NLDS_RESERVE(set->words, capacity, used + length));
        const double *row = &masses[i * length];
        uint32_t *words = &set->words[used];
        const size_t support = drop_rounding(row, words, list_words(row, length, words));
        NLDS_TRY(validate_signature(name, i, row, words, support));
        set->signatures[i].count = support;
        used += support;
    }
    NLDS_TRY(NLDS_NEW(set->masses, used));
    used = 0;
    for (size_t i = 0; i < count; i++) {
        nlds_signature *signature = &set->signatures[i];
        signature->words = &set->words[used];
        signature->masses = &set->masses[used];
        for (size_t k = 0; k < signature->count; k++) {
            set->masses[used++] = masses[i * length + signature->words[k]];
        }
    }
    return NLDS_OK;
}

nlds_status nlds_signature_sets_read(nlds_signature_sets *sets, const nlds_emd *emd, nlds_masses a,
                                     nlds_masses b)
{
    const size_t rows = nlds_emd_get_rows(emd);
    const size_t columns = nlds_emd_get_columns(emd);
    NLDS_TRY(nlds_validate_array(a.name, a.values, a.count, rows));
    NLDS_TRY(nlds_validate_array(b.name, b.values, b.count, columns));
    NLDS_TRY(read_set(&sets->storage[0], a.name, a.values, a.count, rows));
    sets->a = sets->b = sets->storage[0].signatures;
    if (a.values != b.values || a.count != b.count || rows != columns) {
        NLDS_TRY(read_set(&sets->storage[1], b.name, b.values, b.count, columns));
        sets->b = sets->storage[1].signatures;
    }
    return NLDS_OK;
}

void nlds_signature_sets_release(nlds_signature_sets *sets)
{
    for (size_t i = 0; i < 2; i++) {
        nlds_free(sets->storage[i].signatures);
        nlds_free(sets->storage[i].words);
        nlds_free(sets->storage[i].masses);
    }
}
