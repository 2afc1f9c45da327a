/* film ACTION SEED WIDTH HEIGHT RATE FRAMES [TIME_STEP]
 * Writes a synthetic clip to standard output as YUV4MPEG2. Odd seeds face left. */
#include "figures.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int count, char **arguments)
{
    if (count < 7) {
        return EXIT_FAILURE;
    }
    figure_action action = FIGURE_WALK;
    while (strcmp(figure_action_name(action), arguments[1]) != 0) {
        if (++action == FIGURE_ACTION_COUNT) {
            return EXIT_FAILURE;
        }
    }
    size_t seed = strtoul(arguments[2], NULL, 10);
    size_t width = strtoul(arguments[3], NULL, 10);
    size_t height = strtoul(arguments[4], NULL, 10);
    size_t rate = strtoul(arguments[5], NULL, 10);
    size_t frames = strtoul(arguments[6], NULL, 10);
    figure *actor = figure_create(action, seed, width, height, seed % 2 == 1);
    if (!actor) {
        return EXIT_FAILURE;
    }
    figure_set_time_step(actor, count > 7 ? strtod(arguments[7], NULL) : 25.0 / (double)rate);
    printf("YUV4MPEG2 W%zu H%zu F%zu:1 Ip A1:1 Cmono\n", width, height, rate);
    for (size_t t = 0; t < frames; t++) {
        puts("FRAME");
        fwrite(figure_frame(actor, t)->data, width, height, stdout);
    }
    figure_destroy(actor);
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
