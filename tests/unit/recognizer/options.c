/* Options by name. */
#include "support/suite.h"

#include <nlds/options.h>

#include <math.h>
#include <string.h>

static double value_of(const nlds_recognizer *recognizer, const char *name)
{
    double value = NAN;
    assert_ok(nlds_recognizer_get_option(recognizer, name, &value));
    return value;
}

START_TEST(every_option_starts_at_its_default_and_takes_just_its_range)
{
    assert_true(nlds_option_get_count() > 0);
    for (size_t i = 0; i < nlds_option_get_count(); i++) {
        nlds_recognizer *recognizer = NULL;
        assert_ok(nlds_recognizer_create(&recognizer));
        const char *name = nlds_option_get_name(i);
        const double least = nlds_option_get_least(i);
        const double most = nlds_option_get_most(i);
        size_t found = SIZE_MAX;
        assert_true(strstr(name, "(null)") == NULL);
        assert_ok(nlds_option_find(name, &found));
        assert_true(found == i);
        assert_true(value_of(recognizer, name) == nlds_option_get_default(i));
        assert_ok(nlds_recognizer_set_option(recognizer, name, least));
        assert_ok(nlds_recognizer_set_option(recognizer, name, most));
        assert_true(nlds_recognizer_set_option(recognizer, name, least - 1) != NLDS_OK);
        assert_true(nlds_recognizer_set_option(recognizer, name, most + 1) != NLDS_OK);
        assert_true(nlds_recognizer_set_option(recognizer, name, NAN) != NLDS_OK);
        assert_true(value_of(recognizer, name) == most);
        assert_ok(nlds_recognizer_set_option(recognizer, name, nlds_option_get_default(i)));
        nlds_recognizer_destroy(recognizer);
    }
}
END_TEST

START_TEST(a_name_reaches_what_the_setter_does)
{
    nlds_recognizer *recognizer = NULL;
    assert_ok(nlds_recognizer_create(&recognizer));
    assert_ok(nlds_recognizer_set_option(recognizer, "motion/working_height", 96));
    assert_true(nlds_recognizer_get_working_height(recognizer) == 96);
    assert_ok(nlds_recognizer_set_frame_rate(recognizer, 12.5));
    assert_true(value_of(recognizer, "recognizer/frame-rate") == 12.5);
    assert_fails(nlds_recognizer_set_option(recognizer, "dynamics/bins", 8.5), NLDS_ERROR_ARGUMENT,
                 "whole number");

    size_t option = 0;
    assert_ok(nlds_option_find("recognizer/penalty", &option));
    assert_true(nlds_option_get_type(option) == NLDS_OPTION_REAL);
    assert_true(nlds_option_get_effect(option) == NLDS_SHAPES_MODEL);
    nlds_recognizer_destroy(recognizer);
}
END_TEST

START_TEST(what_is_no_option_is_refused)
{
    size_t option = 0;
    double value = 0;
    assert_fails(nlds_option_find("motion/working", &option), NLDS_ERROR_ARGUMENT,
                 "'motion/working'");
    assert_fails(nlds_option_find("dynamics/binsx", &option), NLDS_ERROR_ARGUMENT, "no option");
    assert_fails(nlds_option_find(NULL, &option), NLDS_ERROR_ARGUMENT, "name");
    assert_fails(nlds_recognizer_get_option(NULL, "dynamics/bins", &value), NLDS_ERROR_ARGUMENT,
                 "recognizer");
    assert_fails(nlds_recognizer_set_option(NULL, "dynamics/bins", 8), NLDS_ERROR_ARGUMENT,
                 "recognizer");
    assert_true(nlds_option_get_name(nlds_option_get_count()) == NULL);
    assert_true(nlds_option_get_most(SIZE_MAX) == 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, every_option_starts_at_its_default_and_takes_just_its_range);
    tcase_add_test(tests, a_name_reaches_what_the_setter_does);
    tcase_add_test(tests, what_is_no_option_is_refused);
}
