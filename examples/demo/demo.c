/* Classifies synthetic clips with each of the library's three methods. It needs no files. Each
 * performer is tested in turn, with only the others' clips to learn from. */
#include "../check.h"
#include "figures.h"

#include <nlds/nlds.h>

#include <string.h>

enum {
    PERFORMERS = 4,
    CLIPS = PERFORMERS * FIGURE_ACTION_COUNT,
    FRAMES = 50,
    WIDTH = 96,
    HEIGHT = 72,
    BINS = 32,
    ORDER = 3,
    WORDS = 60,
    MOST_CUBOIDS = 100
};

/* Clips stand in order of performer, then of action. */
static size_t action_of(size_t clip)
{
    return clip % FIGURE_ACTION_COUNT;
}

static size_t performer_of(size_t clip)
{
    return clip / FIGURE_ACTION_COUNT;
}

/* What the three methods keep of a clip. */
typedef struct features {
    double histograms[FRAMES - 1][BINS];
    double descriptors[MOST_CUBOIDS * NLDS_CUBOID_DESCRIPTOR_SIZE];
    size_t cuboid_count;
    nlds_clip *clip;
} features;

static nlds_recognizer *make_recognizer(void)
{
    nlds_recognizer *recognizer;
    CHECK(nlds_recognizer_create(&recognizer));
    CHECK(nlds_recognizer_set_working_height(recognizer, HEIGHT));
    CHECK(nlds_recognizer_set_word_count(recognizer, WORDS));
    return recognizer;
}

static void film(size_t index, nlds_context *context, features *out)
{
    bool leftward = performer_of(index) % 2 == 1;
    figure *actor = figure_create((figure_action)action_of(index), index, WIDTH, HEIGHT, leftward);
    if (!actor) {
        fputs("Out of memory.\n", stderr);
        exit(EXIT_FAILURE);
    }
    nlds_hoof *hoof;
    nlds_cuboids *cuboids;
    nlds_recognizer *recognizer = make_recognizer();
    CHECK(nlds_hoof_create(BINS, &hoof));
    CHECK(nlds_cuboids_create(NULL, &cuboids));
    CHECK(nlds_cuboids_set_mirror_rule(cuboids, true));
    CHECK(nlds_clip_create(recognizer, &out->clip));

    for (size_t t = 0; t < FRAMES; t++) {
        const nlds_image *frame = figure_frame(actor, t);
        const nlds_flow *flow = figure_flow(actor, t);
        if (t > 0) {
            CHECK(nlds_hoof_compute(hoof, context, flow, NULL, out->histograms[t - 1], BINS, NULL));
        }
        CHECK(nlds_cuboids_add_frame(cuboids, context, frame, flow, NULL));
        CHECK(nlds_clip_add_frame(out->clip, context, frame, flow));
    }
    CHECK(nlds_clip_finish(out->clip, context));
    CHECK(nlds_cuboids_finish(cuboids, context));
    CHECK(nlds_cuboids_get_descriptors(cuboids, out->descriptors,
                                       sizeof out->descriptors / sizeof(double)));
    out->cuboid_count = nlds_cuboids_get_point_count(cuboids);

    nlds_recognizer_destroy(recognizer);
    nlds_cuboids_destroy(cuboids);
    nlds_hoof_destroy(hoof);
    figure_destroy(actor);
}

/* Gives each clip the action of the nearest clip by another performer. */
static void label_by_nearest(const double *distances, size_t *predicted)
{
    size_t actions[CLIPS];
    size_t performers[CLIPS];
    for (size_t i = 0; i < CLIPS; i++) {
        actions[i] = action_of(i);
        performers[i] = performer_of(i);
    }
    CHECK(
        nlds_neighbours_cross_validate(1, distances, CLIPS, actions, performers, predicted, CLIPS));
}

static void classify_by_hoof(const features *clips, nlds_context *context, size_t *predicted)
{
    nlds_kernel *geodesic;
    nlds_identifier *identifier;
    nlds_binet_cauchy *binet_cauchy;
    CHECK(nlds_kernel_create(NLDS_KERNEL_GEODESIC, &geodesic));
    CHECK(nlds_identifier_create(geodesic, ORDER, &identifier));
    CHECK(nlds_binet_cauchy_create(NLDS_BINET_CAUCHY_MAX_SINGULAR_VALUE, &binet_cauchy));

    nlds_system *systems[CLIPS];
    for (size_t i = 0; i < CLIPS; i++) {
        CHECK(nlds_identifier_fit(identifier, context, BINS, clips[i].histograms[0], FRAMES - 1,
                                  &systems[i]));
    }
    double distances[CLIPS * CLIPS];
    CHECK(nlds_binet_cauchy_distances(binet_cauchy, context, systems, CLIPS, systems, CLIPS,
                                      distances, sizeof distances / sizeof *distances));
    label_by_nearest(distances, predicted);

    for (size_t i = 0; i < CLIPS; i++) {
        nlds_system_destroy(systems[i]);
    }
    nlds_binet_cauchy_destroy(binet_cauchy);
    nlds_identifier_destroy(identifier);
    nlds_kernel_destroy(geodesic);
}

static nlds_codebook *learn_codebook(const features *clips, nlds_context *context, size_t tested)
{
    static double pooled[CLIPS * MOST_CUBOIDS][NLDS_CUBOID_DESCRIPTOR_SIZE];
    size_t count = 0;
    for (size_t i = 0; i < CLIPS; i++) {
        if (performer_of(i) != tested) {
            memcpy(pooled + count, clips[i].descriptors, clips[i].cuboid_count * sizeof *pooled);
            count += clips[i].cuboid_count;
        }
    }
    nlds_kmeans *kmeans;
    nlds_codebook *codebook;
    CHECK(nlds_kmeans_create(&kmeans));
    CHECK(nlds_kmeans_set_word_count(kmeans, WORDS));
    CHECK(
        nlds_kmeans_fit(kmeans, context, NLDS_CUBOID_DESCRIPTOR_SIZE, pooled[0], count, &codebook));
    nlds_kmeans_destroy(kmeans);
    return codebook;
}

static void measure_emd(const features *clips, nlds_context *context, const nlds_codebook *codebook,
                        double *distances)
{
    static double words[WORDS * NLDS_CUBOID_DESCRIPTOR_SIZE];
    static double signatures[CLIPS * WORDS];
    size_t count = nlds_codebook_get_word_count(codebook);
    CHECK(nlds_codebook_get_words(codebook, words, sizeof words / sizeof *words));
    for (size_t i = 0; i < CLIPS; i++) {
        CHECK(nlds_codebook_signature(codebook, context, clips[i].descriptors,
                                      clips[i].cuboid_count, &signatures[i * count], count));
    }
    nlds_emd *emd;
    CHECK(
        nlds_emd_create_from_points(NLDS_CUBOID_DESCRIPTOR_SIZE, words, count, words, count, &emd));
    CHECK(nlds_emd_distances(emd, context, signatures, CLIPS, signatures, CLIPS, distances,
                             (size_t)CLIPS * CLIPS));
    nlds_emd_destroy(emd);
}

static void classify_by_cuboids(const features *clips, nlds_context *context, size_t *predicted)
{
    for (size_t tested = 0; tested < PERFORMERS; tested++) {
        nlds_codebook *codebook = learn_codebook(clips, context, tested);
        double distances[CLIPS * CLIPS];
        size_t nearest[CLIPS];
        measure_emd(clips, context, codebook, distances);
        label_by_nearest(distances, nearest);
        size_t first = tested * FIGURE_ACTION_COUNT;
        memcpy(&predicted[first], &nearest[first], FIGURE_ACTION_COUNT * sizeof *predicted);
        nlds_codebook_destroy(codebook);
    }
}

static void classify_by_recognizer(const features *clips, nlds_context *context, size_t *predicted)
{
    for (size_t tested = 0; tested < PERFORMERS; tested++) {
        nlds_recognizer *recognizer = make_recognizer();
        for (size_t i = 0; i < CLIPS; i++) {
            if (performer_of(i) != tested) {
                const char *label = figure_action_name((figure_action)action_of(i));
                CHECK(nlds_recognizer_add_clip(recognizer, clips[i].clip, label));
            }
        }
        CHECK(nlds_recognizer_train(recognizer, context));
        for (size_t i = tested * FIGURE_ACTION_COUNT; performer_of(i) == tested; i++) {
            nlds_prediction *prediction;
            CHECK(nlds_recognizer_predict(recognizer, context, clips[i].clip, &prediction));
            predicted[i] = nlds_prediction_get_class(prediction);
            nlds_prediction_destroy(prediction);
        }
        nlds_recognizer_destroy(recognizer);
    }
}

/* True if the method got at least three clips in four right. */
static bool report(const char *method, const size_t *predicted)
{
    size_t correct = 0;
    printf("\n%s\n", method);
    for (size_t i = 0; i < CLIPS; i++) {
        if (predicted[i] == action_of(i)) {
            correct++;
        } else {
            printf("performer %zu: %s taken for %s\n", performer_of(i) + 1,
                   figure_action_name((figure_action)action_of(i)),
                   figure_action_name((figure_action)predicted[i]));
        }
    }
    printf("accuracy: %zu/%d (%.1f%%)\n", correct, CLIPS, 100.0 * (double)correct / CLIPS);
    return 4 * correct >= 3 * (size_t)CLIPS;
}

int main(void)
{
    printf("These %d clips are synthetic: stick figures with exact flow, far easier than real "
           "video.\n%d performers, each left out in turn, do these actions:",
           CLIPS, PERFORMERS);
    for (int action = 0; action < FIGURE_ACTION_COUNT; action++) {
        printf("%s %s", action > 0 ? "," : "", figure_action_name((figure_action)action));
    }
    puts(".");

    nlds_context *context;
    CHECK(nlds_context_create(&context));
    static features clips[CLIPS];
    for (size_t i = 0; i < CLIPS; i++) {
        film(i, context, &clips[i]);
    }

    size_t predicted[CLIPS];
    classify_by_hoof(clips, context, predicted);
    bool works = report("HOOF systems and a Binet-Cauchy kernel", predicted);
    classify_by_cuboids(clips, context, predicted);
    works &= report("Log-Euclidean cuboids and EMD", predicted);
    classify_by_recognizer(clips, context, predicted);
    works &= report("The recognizer, which adds more cues", predicted);

    for (size_t i = 0; i < CLIPS; i++) {
        nlds_clip_destroy(clips[i].clip);
    }
    nlds_context_destroy(context);
    return works ? EXIT_SUCCESS : EXIT_FAILURE;
}
