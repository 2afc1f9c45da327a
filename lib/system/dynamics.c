/* The unit states V have orthonormal columns that sum to 0, so V without its last row keeps full
 * rank, with a condition number of at most sqrt(N). Its pseudo-inverse is therefore safe to apply
 * through the normal equations, however far apart the eigenvalues are. */
#include "system/dynamics.h"

#include "core/memory.h"
#include "linalg/panel.h"
#include "linalg/scale.h"
#include "linalg/small.h"

#include <string.h>

static const char STAGE[] = "fitting dynamics";

typedef struct regression {
    nlds_context *context;
    size_t order, steps;
    const double *earlier, *later; /* the unit states but the last, and but the first */
    double *map;                   /* later is about earlier x map */
    double *square, *residuals;    /* of `order` and of `steps` rows */
    double *lengths;               /* of the columns of the states */
} regression;

static nlds_status cross(const regression *self, const double *a, const double *b, double *out)
{
    return nlds_panel_multiply(
        self->context, STAGE,
        nlds_panel_transposed_times(self->order, self->steps, self->order, a, self->order, b, out));
}

static nlds_status fit_transition(const regression *self, nlds_system *system)
{
    NLDS_TRY(cross(self, self->earlier, self->earlier, self->square));
    NLDS_TRY(cross(self, self->earlier, self->later, self->map));
    nlds_solve_definite(self->order, self->square, self->map);
    for (size_t i = 0; i < self->order; i++) {
        for (size_t j = 0; j < self->order; j++) {
            system->transition[i * self->order + j] =
                self->map[j * self->order + i] * (self->lengths[i] / self->lengths[j]);
        }
    }
    return NLDS_OK;
}

/* Rounding moves repeated eigenvalues, such as a polynomial trend's, by far more than it moves the
 * matrix. So the radius is measured again after scaling, and a miss earns a growing margin. */
static nlds_status stabilise(const regression *self, nlds_system *system)
{
    double radius = 0;
    double allowed = NLDS_LARGEST_RADIUS;
    double margin = 0;
    NLDS_TRY(nlds_transition_radius(system, &radius));
    while (radius > allowed) {
        const double factor = NLDS_LARGEST_RADIUS / (radius + margin);
        nlds_scale_all(system->transition, self->order * self->order, factor);
        nlds_scale_all(self->map, self->order * self->order, factor);
        system->was_scaled = true;
        allowed = NLDS_LARGEST_RADIUS + NLDS_RADIUS_SLACK;
        margin = 4 * margin + NLDS_RADIUS_SLACK;
        NLDS_TRY(nlds_transition_radius(system, &radius));
    }
    return NLDS_OK;
}

static nlds_status fit_state_noise(const regression *self, nlds_system *system)
{
    nlds_panel_product prediction =
        nlds_panel_times(self->steps, self->order, self->order, self->earlier, self->order,
                         self->map, self->residuals);
    prediction.subtract = true;
    memcpy(self->residuals, self->later, self->steps * self->order * sizeof *self->later);
    NLDS_TRY(nlds_panel_multiply(self->context, STAGE, prediction));
    NLDS_TRY(cross(self, self->residuals, self->residuals, self->square));
    for (size_t i = 0; i < self->order; i++) {
        for (size_t j = 0; j < self->order; j++) {
            system->state_noise[i * self->order + j] = self->square[i * self->order + j] /
                                                       (double)self->steps *
                                                       (self->lengths[i] * self->lengths[j]);
        }
    }
    return NLDS_OK;
}

nlds_status nlds_fit_dynamics(nlds_context *context, nlds_system *system, double *work)
{
    const size_t order = system->order;
    const size_t steps = system->frame_count - 1;
    nlds_status status = NLDS_OK;
    double *memory = NULL;
    NLDS_TRY(NLDS_NEW(memory, (2 * order + 1) * order));
    const regression self = {
        .context = context,
        .order = order,
        .steps = steps,
        .earlier = system->states,
        .later = system->states + order,
        .lengths = memory,
        .map = memory + order,
        .square = memory + (1 + order) * order,
        .residuals = work,
    };
    for (size_t i = 0; i < order; i++) {
        self.lengths[i] = sqrt(system->eigenvalues[i]);
    }
    NLDS_TRY_OR_CLEAN_UP(fit_transition(&self, system));
    NLDS_TRY_OR_CLEAN_UP(stabilise(&self, system));
    NLDS_TRY_OR_CLEAN_UP(fit_state_noise(&self, system));
    for (size_t t = 0; t <= steps; t++) {
        for (size_t i = 0; i < order; i++) {
            system->states[t * order + i] *= self.lengths[i];
        }
    }
clean_up:
    nlds_free(memory);
    return status;
}
