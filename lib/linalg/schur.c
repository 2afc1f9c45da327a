/* Reduction to Hessenberg form, then Francis's double-shift QR steps. */
#include "linalg/schur.h"

#include "core/error.h"
#include "core/size.h"
#include "linalg/rotation.h"
#include "linalg/scale.h"

#include <float.h>
#include <stdbool.h>

enum {
    STEPS_BEFORE_ODD_SHIFT = 10,
    MOST_STEPS = 1000 /* for one eigenvalue, which usually takes two or three */
};

/* Beside a matrix scaled to 1 this is nothing, and its square does not underflow. */
static const double NEGLIGIBLE = 1e-100;

typedef struct reduction {
    size_t size;
    double *matrix;
    double *vectors; /* one a row until the end, so that rotations run along memory */
} reduction;

static double *entry(const reduction *self, size_t row, size_t column)
{
    return &self->matrix[row * self->size + column];
}

/* The rotation that takes (*x, *y) to (length, 0). Those two are left in their place. */
static inline nlds_rotation align(double *x, double *y)
{
    nlds_rotation rotation = {1, 0};
    if (fabs(*y) >= NEGLIGIBLE * NEGLIGIBLE) {
        const double boost = fabs(*x) + fabs(*y) < NEGLIGIBLE ? 1 / NEGLIGIBLE : 1;
        const double along = boost * *x;
        const double across = boost * *y;
        const double length = sqrt(along * along + across * across);
        rotation = (nlds_rotation){along / length, across / length};
        *x = boost == 1 ? length : length / boost;
    }
    *y = 0;
    return rotation;
}

/* Aligns y with z, and then x with y. Unless the squares could underflow, the second root need not
 * wait for the first. */
static inline void align_three(double *x, double *y, double *z, nlds_rotation *lower,
                               nlds_rotation *upper)
{
    if (fabs(*z) < NEGLIGIBLE) {
        *lower = align(y, z);
        *upper = align(x, y);
        return;
    }
    const double square = *y * *y + *z * *z;
    const double part = sqrt(square);
    const double whole = sqrt(*x * *x + square);
    *lower = (nlds_rotation){*y / part, *z / part};
    *upper = (nlds_rotation){*x / whole, part / whole};
    *x = whole;
    *y = *z = 0;
}

/* Changes the basis in the plane of coordinates `first` and `first + 1`. The two rows are 0 before
 * `first_column`, and the two columns from `row_end` on. */
static void turn(const reduction *self, size_t first, nlds_rotation rotation, size_t first_column,
                 size_t row_end)
{
    const size_t size = self->size;
    nlds_rotate(rotation, entry(self, first, first_column), entry(self, first + 1, first_column),
                size - first_column, 1);
    nlds_rotate(rotation, entry(self, 0, first), entry(self, 0, first + 1), row_end, size);
    if (self->vectors != NULL) {
        nlds_rotate(rotation, self->vectors + first * size, self->vectors + (first + 1) * size,
                    size, 1);
    }
}

/* Turns y with z, and then x with y, in one pass. */
static inline void rotate_three(nlds_rotation lower, nlds_rotation upper, double *restrict x,
                                double *restrict y, double *restrict z, size_t count, size_t step)
{
    for (size_t i = 0; i < count * step; i += step) {
        double values[3] = {x[i], y[i], z[i]};
        nlds_rotate(lower, &values[1], &values[2], 1, 1);
        nlds_rotate(upper, &values[0], &values[1], 1, 1);
        x[i] = values[0];
        y[i] = values[1];
        z[i] = values[2];
    }
}

/* As turn(), in three coordinates: a vector of entries `step` apart becomes (length, 0, 0). */
static void turn_twice(const reduction *self, size_t first, double *vector, size_t step,
                       size_t first_column, size_t row_end)
{
    const size_t size = self->size;
    nlds_rotation lower, upper;
    align_three(vector, vector + step, vector + 2 * step, &lower, &upper);
    double *rows = entry(self, first, first_column);
    rotate_three(lower, upper, rows, rows + size, rows + 2 * size, size - first_column, 1);
    double *columns = entry(self, 0, first);
    rotate_three(lower, upper, columns, columns + 1, columns + 2, row_end, size);
    if (self->vectors != NULL) {
        rows = self->vectors + first * size;
        rotate_three(lower, upper, rows, rows + size, rows + 2 * size, size, 1);
    }
}

/* Makes a column 0 below its subdiagonal, from row `last` up. */
static void eliminate(const reduction *self, size_t last, size_t column, size_t row_end)
{
    size_t row = last;
    for (; row >= column + 3; row -= 2) {
        turn_twice(self, row - 2, entry(self, row - 2, column), self->size, column + 1, row_end);
    }
    if (row == column + 2) {
        turn(self, row - 1, align(entry(self, row - 1, column), entry(self, row, column)),
             column + 1, row_end);
    }
}

static void reduce_to_hessenberg(const reduction *self)
{
    for (size_t column = 0; column + 2 < self->size; column++) {
        eliminate(self, self->size - 1, column, self->size);
    }
}

/* The first row of the unreduced block that ends before `end`. Judging an entry by its neighbours
 * keeps small eigenvalues accurate; once steps stall, the whole matrix is the measure. */
static size_t find_block(const reduction *self, size_t end, bool stalled)
{
    size_t first = end - 1;
    for (; first > 0; first--) {
        const double neighbours =
            fabs(*entry(self, first - 1, first - 1)) + fabs(*entry(self, first, first));
        double *below = entry(self, first, first - 1);
        if (fabs(*below) <= DBL_EPSILON * (neighbours + (stalled ? 1 : 0)) + NEGLIGIBLE) {
            *below = 0;
            break;
        }
    }
    return first;
}

/* A 2 x 2 block has the eigenvalues centre +- sqrt(discriminant). */
typedef struct eigenvalue_pair {
    double centre, discriminant;
} eigenvalue_pair;

static eigenvalue_pair pair_of_block(const double *block, size_t stride, double scale)
{
    const double first = scale * block[0];
    const double last = scale * block[stride + 1];
    const double half_gap = (first - last) / 2;
    return (eigenvalue_pair){(first + last) / 2,
                             half_gap * half_gap + (scale * block[1]) * (scale * block[stride])};
}

/* Makes a 2 x 2 block triangular if its eigenvalues are real, by turning to an eigenvector. */
static void split_if_real(const reduction *self, size_t first)
{
    double *block = entry(self, first, first);
    const size_t size = self->size;
    const double discriminant = pair_of_block(block, size, 1).discriminant;
    if (discriminant >= 0) {
        const double half_gap = (block[0] - block[size + 1]) / 2;
        double eigenvector[2] = {half_gap + copysign(sqrt(discriminant), half_gap), block[size]};
        turn(self, first, align(&eigenvector[0], &eigenvector[1]), first, first + 2);
        block[size] = 0;
    }
}

/* The eigenvalues of the last 2 x 2 block, or now and then others, which break the cycles that
 * such matrices as permutations fall into. */
static eigenvalue_pair choose_shifts(const reduction *self, size_t end, size_t steps)
{
    if (steps % STEPS_BEFORE_ODD_SHIFT != 0) {
        return pair_of_block(entry(self, end - 2, end - 2), self->size, 1);
    }
    const double reach =
        fabs(*entry(self, end - 1, end - 2)) + fabs(*entry(self, end - 2, end - 3));
    return (eigenvalue_pair){*entry(self, end - 1, end - 1) + 0.75 * reach, -0.4 * reach * reach};
}

static void francis_step(const reduction *self, size_t first, size_t end, eigenvalue_pair shifts)
{
    /* The first column of (H - shift)(H - other shift) starts a bulge below the subdiagonal. */
    const double lead = *entry(self, first, first) - shifts.centre;
    const double below = *entry(self, first + 1, first);
    const double x = (lead * lead - shifts.discriminant) / below + *entry(self, first, first + 1);
    const double y = lead + (*entry(self, first + 1, first + 1) - shifts.centre);
    const double z = *entry(self, first + 2, first + 1);
    turn_twice(self, first, (double[]){x, y, z}, 1, first, nlds_min(first + 4, end));

    for (size_t column = first; column + 2 < end; column++) {
        eliminate(self, nlds_min(column + 3, end - 1), column, nlds_min(column + 5, end));
    }
}

static void transpose(size_t size, double *matrix)
{
    for (size_t i = 0; i < size; i++) {
        for (size_t j = 0; j < i; j++) {
            const double kept = matrix[i * size + j];
            matrix[i * size + j] = matrix[j * size + i];
            matrix[j * size + i] = kept;
        }
    }
}

nlds_status nlds_real_schur(size_t size, double *matrix, double *vectors)
{
    const reduction self = {size, matrix, vectors};
    const double scale = nlds_unit_scale(nlds_largest_magnitude(matrix, size * size));
    nlds_scale_all(matrix, size * size, scale);
    if (vectors != NULL) {
        nlds_set_identity(size, vectors);
    }
    reduce_to_hessenberg(&self);

    size_t steps = 0;
    for (size_t end = size; end > 0;) {
        const size_t first = find_block(&self, end, steps > STEPS_BEFORE_ODD_SHIFT);
        if (end - first <= 2) {
            if (end - first == 2) {
                split_if_real(&self, first);
            }
            end = first;
            steps = 0;
        } else if (++steps <= MOST_STEPS) {
            francis_step(&self, first, end, choose_shifts(&self, end, steps));
        } else {
            return NLDS_FAIL(NLDS_ERROR_NUMERIC,
                             "the Schur form of a %zu x %zu matrix did not converge", size, size);
        }
    }
    nlds_scale_all(matrix, size * size, 1 / scale);
    if (vectors != NULL) {
        transpose(size, vectors);
    }
    return NLDS_OK;
}

double nlds_schur_radius(size_t size, const double *schur)
{
    const double scale = nlds_unit_scale(nlds_largest_magnitude(schur, size * size));
    double radius = 0;
    for (size_t i = 0; i < size; i++) {
        const double *block = &schur[i * size + i];
        double modulus = fabs(*block);
        if (i + 1 < size && block[size] != 0) {
            const eigenvalue_pair pair = pair_of_block(block, size, scale);
            modulus = sqrt(pair.centre * pair.centre + fabs(pair.discriminant)) / scale;
            i++;
        }
        radius = modulus > radius ? modulus : radius;
    }
    return radius;
}
