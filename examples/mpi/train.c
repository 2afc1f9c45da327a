/* Trains a recognizer on clips whose features are shared out over MPI processes:
 *
 *     mpirun --bind-to none nlds-mpi-train 60 actions.nlds
 *
 * Flow and features are nearly all the work, and a clip's depend on no other. Each process makes
 * some of the clips and sends their stored bytes to the first, which adds them in order and trains.
 * The clips are synthetic figures: put your own frames and flow in film(). */
#include "../check.h"
#include "../demo/figures.h"
#include "allocate.h"

#include <nlds/nlds.h>

#include <limits.h>
#include <mpi.h>

enum {
    TRAINER = 0,
    CLIP_TAG = 1
};

static figure_action action_of(size_t index)
{
    return (figure_action)(index % FIGURE_ACTION_COUNT);
}

static nlds_clip *film(const nlds_recognizer *recognizer, size_t index)
{
    nlds_clip *clip = NULL;
    figure *actor = figure_create(action_of(index), index, 96, 72, false);
    CHECK(nlds_clip_create(recognizer, &clip));
    for (size_t t = 0; t < 30; t++) {
        CHECK(nlds_clip_add_frame(clip, NULL, figure_frame(actor, t), figure_flow(actor, t)));
    }
    CHECK(nlds_clip_finish(clip, NULL));
    figure_destroy(actor);
    return clip;
}

static void send_clip(const nlds_clip *clip)
{
    const size_t size = nlds_clip_get_saved_size(clip);
    if (size > INT_MAX) {
        fprintf(stderr, "a clip of %zu bytes is too large for one message\n", size);
        MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    }
    void *bytes = allocate(size, 1);
    CHECK(nlds_clip_save(clip, bytes, size));
    MPI_Send(bytes, (int)size, MPI_BYTE, TRAINER, CLIP_TAG, MPI_COMM_WORLD);
    free(bytes);
}

/* Messages from one process arrive in the order in which it sent them. */
static nlds_clip *receive_clip(int owner)
{
    MPI_Status status;
    int size = 0;
    MPI_Probe(owner, CLIP_TAG, MPI_COMM_WORLD, &status);
    MPI_Get_count(&status, MPI_BYTE, &size);
    void *bytes = allocate((size_t)size, 1);
    MPI_Recv(bytes, size, MPI_BYTE, owner, CLIP_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    nlds_clip *clip = NULL;
    CHECK(nlds_clip_load(bytes, (size_t)size, &clip));
    free(bytes);
    return clip;
}

static void train_and_save(nlds_recognizer *recognizer, const char *path)
{
    nlds_context *context = NULL;
    CHECK(nlds_context_create(&context));
    CHECK(nlds_recognizer_train(recognizer, context));
    CHECK(nlds_recognizer_save_file(recognizer, path));
    nlds_context_destroy(context);
}

static size_t read_clip_count(int argc, char **argv)
{
    char *end = NULL;
    const long count = argc == 3 ? strtol(argv[1], &end, 10) : 0;
    if (count < 2 || count > NLDS_RECOGNIZER_MAX_CLIPS || *end != '\0') {
        fprintf(stderr, "usage: %s COUNT MODEL\nCOUNT is from 2 to %d.\n", argv[0],
                NLDS_RECOGNIZER_MAX_CLIPS);
        exit(EXIT_FAILURE);
    }
    return (size_t)count;
}

int main(int argc, char **argv)
{
    int rank = 0;
    int ranks = 0;
    int threading = 0; /* training has threads, none of which calls MPI */
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    const size_t count = read_clip_count(argc, argv);

    /* Every process must set the same options, or the trainer refuses its clips. */
    nlds_recognizer *recognizer = NULL;
    CHECK(nlds_recognizer_create(&recognizer));
    CHECK(nlds_recognizer_set_working_height(recognizer, 72));

    /* All are made before any is sent, so that no process waits while it has work. */
    nlds_clip **clips = allocate(count, sizeof(nlds_clip *));
    for (size_t i = (size_t)rank; i < count; i += (size_t)ranks) {
        clips[i] = film(recognizer, i);
    }
    for (size_t i = 0; i < count; i++) {
        const int owner = (int)(i % (size_t)ranks);
        if (rank == TRAINER) {
            clips[i] = owner == rank ? clips[i] : receive_clip(owner);
            CHECK(nlds_recognizer_add_clip(recognizer, clips[i], figure_action_name(action_of(i))));
        } else if (owner == rank) {
            send_clip(clips[i]);
        }
        nlds_clip_destroy(clips[i]);
    }
    free(clips);

    if (rank == TRAINER) {
        train_and_save(recognizer, argv[2]);
        printf("%d processes made %zu synthetic clips; wrote %s\n", ranks, count, argv[2]);
    }
    nlds_recognizer_destroy(recognizer);
    MPI_Finalize();
    return EXIT_SUCCESS;
}
