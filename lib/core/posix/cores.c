#include "core/os.h"
#include "core/size.h"

#include <limits.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef __linux__

/* Where a version of control groups keeps a group's microseconds of processor time, and the period
 * in which it may spend them. */
typedef struct quota_files {
    const char *mount;
    const char *quota;
    const char *period; /* NULL if it follows the quota in one file */
} quota_files;

static const quota_files VERSION_1 = {"/sys/fs/cgroup/cpu", "cpu.cfs_quota_us",
                                      "cpu.cfs_period_us"};
static const quota_files VERSION_2 = {"/sys/fs/cgroup", "cpu.max", NULL};

/* Reads up to two numbers. What is missing, or a word such as "max", gives 0. */
static void read_numbers(const char *mount, const char *group, const char *name, long *numbers)
{
    char path[PATH_MAX];
    char line[64];
    numbers[0] = numbers[1] = 0;
    const bool fits = snprintf(path, sizeof path, "%s%s/%s", mount, group, name) < PATH_MAX;
    FILE *file = fits ? fopen(path, "re") : NULL;
    if (file == NULL) {
        return;
    }
    if (fgets(line, sizeof line, file) != NULL) {
        char *rest = NULL;
        numbers[0] = strtol(line, &rest, 10);
        numbers[1] = strtol(rest, NULL, 10);
    }
    fclose(file);
}

/* The least quota of a group and its ancestors. A container may see its own group as the root and
 * still be told its path on the host, so groups that are not there are passed over. */
static size_t least_quota(const quota_files *files, char *group)
{
    size_t cores = SIZE_MAX;
    for (char *end = group + strlen(group); end != NULL; end = strrchr(group, '/')) {
        *end = '\0';
        long numbers[2];
        read_numbers(files->mount, group, files->quota, numbers);
        const long quota = numbers[0];
        long period = numbers[1];
        if (quota > 0 && files->period != NULL) {
            read_numbers(files->mount, group, files->period, numbers);
            period = numbers[0];
        }
        if (quota > 0 && period > 0) {
            cores = nlds_min(cores, nlds_divide_up((size_t)quota, (size_t)period));
        }
    }
    return cores;
}

static bool lists_cpu(char *controllers)
{
    while (controllers != NULL) {
        if (strcmp(strsep(&controllers, ","), "cpu") == 0) {
            return true;
        }
    }
    return false;
}

/* Each line is "number:controllers:group", and version 2 lists no controllers. */
static size_t quota_in_cores(void)
{
    size_t cores = SIZE_MAX;
    FILE *groups = fopen("/proc/self/cgroup", "re");
    if (groups == NULL) {
        return cores;
    }
    char line[PATH_MAX];
    while (fgets(line, sizeof line, groups) != NULL) {
        char *rest = line;
        strsep(&rest, ":");
        char *controllers = strsep(&rest, ":");
        char *group = strsep(&rest, "\n");
        if (controllers == NULL || group == NULL) {
            continue;
        }
        if (controllers[0] == '\0') {
            cores = nlds_min(cores, least_quota(&VERSION_2, group));
        } else if (lists_cpu(controllers)) {
            cores = nlds_min(cores, least_quota(&VERSION_1, group));
        }
    }
    fclose(groups);
    return cores;
}

#endif

size_t nlds_os_usable_cores(void)
{
    const long online = sysconf(_SC_NPROCESSORS_ONLN);
    size_t cores = online > 0 ? (size_t)online : 1;
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
        cores = (size_t)CPU_COUNT(&allowed);
    }
    cores = nlds_min(cores, quota_in_cores());
#endif
    return cores;
}
