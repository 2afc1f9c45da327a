#include "linalg/panel.h"

#include "core/error.h"
#include "core/parallel.h"

enum {
    TASK_PRODUCTS = 1 << 22,
    TASK_ROW_STEP = 32 /* rows that share one pass over b */
};

typedef struct product_job {
    const struct nlds_panel_loops *loops;
    const nlds_panel_product *product;
    size_t task_rows;
} product_job;

static nlds_status multiply_rows(void *argument, size_t index, size_t worker)
{
    (void)worker;
    const product_job *job = argument;
    const size_t first = index * job->task_rows;
    job->loops->multiply(job->product, first, nlds_min(first + job->task_rows, job->product->rows));
    return NLDS_OK;
}

static void mirror_lower_triangle(const nlds_panel_product *product)
{
    for (size_t i = 0; i < product->rows; i++) {
        double *row = product->out + i * product->width;
        for (size_t j = i + 1; j < product->rows; j++) {
            row[j] = product->out[j * product->width + i];
        }
        for (size_t j = product->rows; j < product->width; j++) {
            row[j] = 0;
        }
    }
}

void nlds_panel_multiply_alone(const nlds_context *context, nlds_panel_product product)
{
    nlds_panel_loops_for(context)->multiply(&product, 0, product.rows);
    if (product.symmetric) {
        mirror_lower_triangle(&product);
    }
}

nlds_status nlds_panel_multiply(nlds_context *context, const char *stage,
                                nlds_panel_product product)
{
    const size_t row_products = product.inner * product.width;
    if (nlds_size_product(product.rows, row_products) <= TASK_PRODUCTS) {
        nlds_panel_multiply_alone(context, product);
        return NLDS_OK;
    }
    product_job job = {nlds_panel_loops_for(context), &product,
                       nlds_round_up(TASK_PRODUCTS / row_products + 1, TASK_ROW_STEP)};
    NLDS_TRY(nlds_parallel_for(context, stage, nlds_divide_up(product.rows, job.task_rows),
                               multiply_rows, &job));
    if (product.symmetric) {
        mirror_lower_triangle(&product);
    }
    return NLDS_OK;
}
