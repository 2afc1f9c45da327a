#include "actors/settings.h"

#include "motion/options.h"

#include <math.h>

#define OPTION_ROW(type, field, key, least, most, initial)                                         \
    NLDS_THRESHOLD(key, least, most, initial),
#define READ_FIELD(type, field, key, least, most, initial) settings.field = (type)*options++;

static const nlds_option OPTIONS[] = {NLDS_EACH_ACTOR_OPTION(OPTION_ROW)};

const nlds_option_table nlds_actor_options = NLDS_OPTION_TABLE(OPTIONS);

nlds_actor_settings nlds_actor_settings_from(const double *options, const double *motion_options)
{
    nlds_actor_settings settings;
    NLDS_EACH_ACTOR_OPTION(READ_FIELD)
    const double height = motion_options[NLDS_MOTION_WORKING_HEIGHT];
    const bool seeks = motion_options[NLDS_MOTION_SEEKS_SMALL_ACTORS] != 0 &&
                       motion_options[NLDS_MOTION_RESAMPLES] != 0;
    settings.working_height = (float)height;
    settings.wide_height = seeks ? (size_t)ceil(height / settings.most_scene_share) : SIZE_MAX;
    return settings;
}
