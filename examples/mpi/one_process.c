/* The matrix that many_processes.c must equal, from one call. */
#include "job.h"

int main(int argc, char **argv)
{
    const size_t count = read_count(argc, argv);
    nlds_system **systems = allocate(count, sizeof(nlds_system *));
    double *distances = allocate(count * count, sizeof *distances);
    identify(0, 1, count, systems);
    measure(systems, count, systems, count, distances);

    FILE *file = fopen(argv[2], "wb");
    if (file == NULL || fwrite(distances, count * sizeof *distances, count, file) != count ||
        fclose(file) != 0) {
        perror(argv[2]);
        exit(EXIT_FAILURE);
    }
    free(distances);
    destroy_systems(systems, count);
    return EXIT_SUCCESS;
}
