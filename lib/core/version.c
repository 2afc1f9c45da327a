#include <nlds/version.h>

int nlds_version_number(void)
{
    return NLDS_VERSION_NUMBER;
}

const char *nlds_version_string(void)
{
    return NLDS_VERSION_STRING;
}
