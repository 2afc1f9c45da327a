/* Hands a Binet-Cauchy kernel matrix to libsvm, and classifies synthetic clips with it. */
#include "../check.h"
#include "../demo/figures.h"

#include <nlds/nlds.h>

#include <libsvm/svm.h>

enum {
    CLASSES = FIGURE_ACTION_COUNT,
    TRAIN_COUNT = 6 * CLASSES,
    TEST_COUNT = 4 * CLASSES,
    COUNT = TRAIN_COUNT + TEST_COUNT,
    FRAMES = 40,
    BINS = 16,
    BANDS = 3,
    SIZE = BANDS * BINS,
    ORDER = 5
};

/* Clip i shows action i % CLASSES. */
static nlds_system *identify_clip(const nlds_hoof *hoof, const nlds_identifier *identifier,
                                  size_t clip)
{
    figure *actor =
        figure_create((figure_action)(clip % CLASSES), clip, 64, 48, clip / CLASSES % 2);
    if (actor == NULL) {
        fputs("there is no memory for a figure\n", stderr);
        exit(EXIT_FAILURE);
    }
    double series[FRAMES * SIZE];
    for (size_t t = 0; t < FRAMES; t++) {
        CHECK(nlds_hoof_compute(hoof, NULL, figure_flow(actor, t + 1), NULL, series + t * SIZE,
                                SIZE, NULL));
    }
    figure_destroy(actor);
    nlds_system *system = NULL;
    CHECK(nlds_identifier_fit(identifier, NULL, SIZE, series, FRAMES, &system));
    return system;
}

/* Fills COUNT x TRAIN_COUNT similarities: every clip against the training clips, which are first.
 */
static void compare_clips(double *matrix)
{
    nlds_hoof *hoof = NULL;
    nlds_kernel *frame_kernel = NULL;
    nlds_identifier *identifier = NULL;
    nlds_system *systems[COUNT];
    CHECK(nlds_hoof_create(BINS, &hoof));
    CHECK(nlds_hoof_set_bands(hoof, BANDS));
    CHECK(nlds_kernel_create(NLDS_KERNEL_GEODESIC, &frame_kernel));
    CHECK(nlds_identifier_create(frame_kernel, ORDER, &identifier));
    for (size_t clip = 0; clip < COUNT; clip++) {
        systems[clip] = identify_clip(hoof, identifier, clip);
    }

    /* An SVM needs a positive semidefinite kernel, which the max singular value is not. */
    nlds_binet_cauchy *kernel = NULL;
    CHECK(nlds_binet_cauchy_create(NLDS_BINET_CAUCHY_NOISE, &kernel));
    CHECK(nlds_binet_cauchy_similarities(kernel, NULL, systems, COUNT, systems, TRAIN_COUNT, matrix,
                                         (size_t)COUNT * TRAIN_COUNT));

    nlds_binet_cauchy_destroy(kernel);
    for (size_t clip = 0; clip < COUNT; clip++) {
        nlds_system_destroy(systems[clip]);
    }
    nlds_identifier_destroy(identifier);
    nlds_kernel_destroy(frame_kernel);
    nlds_hoof_destroy(hoof);
}

/* libsvm's row of a precomputed kernel: the item's number from 1, its values, and an end mark. */
static void fill_nodes(size_t item, const double *kernel_row, struct svm_node *nodes)
{
    nodes[0] = (struct svm_node){.index = 0, .value = (double)item + 1};
    for (int j = 0; j < TRAIN_COUNT; j++) {
        nodes[j + 1] = (struct svm_node){.index = j + 1, .value = kernel_row[j]};
    }
    nodes[TRAIN_COUNT + 1] = (struct svm_node){.index = -1};
}

static void print_nothing(const char *text)
{
    (void)text;
}

int main(void)
{
    static double matrix[COUNT * TRAIN_COUNT];
    static struct svm_node nodes[COUNT][TRAIN_COUNT + 2];
    struct svm_node *rows[COUNT];
    double labels[COUNT];
    compare_clips(matrix);
    for (size_t clip = 0; clip < COUNT; clip++) {
        fill_nodes(clip, matrix + clip * TRAIN_COUNT, nodes[clip]);
        rows[clip] = nodes[clip];
        labels[clip] = (double)(clip % CLASSES);
    }

    const struct svm_problem problem = {.l = TRAIN_COUNT, .y = labels, .x = rows};
    const struct svm_parameter settings = {
        .svm_type = C_SVC, .kernel_type = PRECOMPUTED, .C = 10, .eps = 1e-3, .cache_size = 16};
    svm_set_print_string_function(print_nothing);
    struct svm_model *model = svm_train(&problem, &settings);
    size_t correct = 0;
    for (size_t clip = TRAIN_COUNT; clip < COUNT; clip++) {
        correct += svm_predict(model, rows[clip]) == labels[clip];
    }
    svm_free_and_destroy_model(&model);

    printf("libsvm on the noise kernel labels %zu of %d unseen synthetic clips correctly\n",
           correct, TEST_COUNT);
    return 10 * correct >= (size_t)9 * TEST_COUNT ? EXIT_SUCCESS : EXIT_FAILURE;
}
