/* A distance matrix too large for one machine, shared out over MPI processes:
 *
 *     mpirun --bind-to none nlds-mpi 2000 distances.bin
 *
 * Each process identifies some of the series and sends its systems to the others, as they are small
 * beside the matrix. The blocks on and above the diagonal are then dealt out, and go straight to
 * the file, so no process holds more than one. Run one process for each core. */
#include "job.h"

#include <mpi.h>

enum {
    BLOCK = 512
};

static void broadcast_system(nlds_system **system, int owner)
{
    int size = (int)nlds_system_get_saved_size(*system);
    MPI_Bcast(&size, 1, MPI_INT, owner, MPI_COMM_WORLD);
    void *bytes = allocate((size_t)size, 1);
    if (*system != NULL) {
        CHECK(nlds_system_save(*system, bytes, (size_t)size));
    }
    MPI_Bcast(bytes, size, MPI_BYTE, owner, MPI_COMM_WORLD);
    if (*system == NULL) {
        CHECK(nlds_system_load(bytes, (size_t)size, system));
    }
    free(bytes);
}

typedef struct matrix_file {
    const char *path;
    size_t side;
    MPI_File handle;
} matrix_file;

static void check_file(const matrix_file *file, int error)
{
    if (error != MPI_SUCCESS) {
        char text[MPI_MAX_ERROR_STRING];
        int length = 0;
        MPI_Error_string(error, text, &length);
        fprintf(stderr, "%s: %s\n", file->path, text);
        MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    }
}

static void write_run(const matrix_file *file, size_t row, size_t column, const double *values,
                      size_t count)
{
    const size_t offset = (row * file->side + column) * sizeof *values;
    MPI_Status status;
    int written = 0;
    check_file(file, MPI_File_write_at(file->handle, (MPI_Offset)offset, values, (int)count,
                                       MPI_DOUBLE, &status));
    MPI_Get_count(&status, MPI_DOUBLE, &written);
    check_file(file, written == (int)count ? MPI_SUCCESS : MPI_ERR_IO);
}

/* Computes one block, and writes it and its mirror image. */
static void write_block(const matrix_file *file, nlds_system *const *systems, size_t top,
                        size_t left)
{
    const size_t height = file->side - top < BLOCK ? file->side - top : BLOCK;
    const size_t width = file->side - left < BLOCK ? file->side - left : BLOCK;
    double *block = allocate(height * width, sizeof *block);
    measure(systems + top, height, systems + left, width, block);
    for (size_t i = 0; i < height; i++) {
        write_run(file, top + i, left, block + i * width, width);
    }
    for (size_t j = 0; j < width && left != top; j++) {
        double column[BLOCK];
        for (size_t i = 0; i < height; i++) {
            column[i] = block[i * width + j];
        }
        write_run(file, left + j, top, column, height);
    }
    free(block);
}

int main(int argc, char **argv)
{
    int rank = 0;
    int ranks = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    const size_t count = read_count(argc, argv);
    matrix_file file = {argv[2], count, MPI_FILE_NULL};
    check_file(&file, MPI_File_open(MPI_COMM_WORLD, file.path, MPI_MODE_CREATE | MPI_MODE_WRONLY,
                                    MPI_INFO_NULL, &file.handle));
    const size_t file_size = count * count * sizeof(double);
    check_file(&file, MPI_File_set_size(file.handle, (MPI_Offset)file_size));

    nlds_system **systems = allocate(count, sizeof(nlds_system *));
    identify((size_t)rank, (size_t)ranks, count, systems);
    for (size_t i = 0; i < count; i++) {
        broadcast_system(&systems[i], (int)(i % (size_t)ranks));
    }

    int owner = 0;
    for (size_t top = 0; top < count; top += BLOCK) {
        for (size_t left = top; left < count; left += BLOCK) {
            if (owner == rank) {
                write_block(&file, systems, top, left);
            }
            owner = (owner + 1) % ranks;
        }
    }
    check_file(&file, MPI_File_close(&file.handle));
    if (rank == 0) {
        printf("%d processes wrote the distances of %zu synthetic series to %s\n", ranks, count,
               file.path);
    }
    destroy_systems(systems, count);
    MPI_Finalize();
    return EXIT_SUCCESS;
}
