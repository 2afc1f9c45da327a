#include "core/error.h"
#include "support/suite.h"

#include <nlds/version.h>

#include <pthread.h>
#include <stdio.h>
#include <string.h>

static void *fail_elsewhere(void *was_empty)
{
    *(int *)was_empty = nlds_last_error()[0] == '\0';
    nlds_error_set("theirs");
    return NULL;
}

START_TEST(each_thread_has_its_own_sentence)
{
    nlds_error_set("ours, number %d", 7);
    int was_empty = 0;
    pthread_t thread;
    assert_true(pthread_create(&thread, NULL, fail_elsewhere, &was_empty) == 0);
    assert_true(pthread_join(thread, NULL) == 0 && was_empty);
    ck_assert_str_eq(nlds_last_error(), "ours, number 7");
}
END_TEST

START_TEST(prefixes_stack_and_leave_the_cause_as_text)
{
    nlds_error_set("%s", "100%s wrong");
    nlds_error_prefix("frame %d", 3);
    nlds_error_prefix("clip %d", 5);
    ck_assert_str_eq(nlds_last_error(), "clip 5: frame 3: 100%s wrong");
}
END_TEST

START_TEST(a_long_prefix_does_not_push_the_cause_out)
{
    char path[3 * NLDS_ERROR_TEXT_SIZE] = {0};
    memset(path, 'x', sizeof path - 1);
    nlds_error_set("the disk is full");
    nlds_error_prefix("%s", path);
    assert_true(strstr(nlds_last_error(), "x: the disk is full") != NULL);
    nlds_error_set("%s", path);
    assert_true(strlen(nlds_last_error()) == NLDS_ERROR_TEXT_SIZE - 1);
}
END_TEST

START_TEST(every_status_has_a_name_of_its_own)
{
    for (int status = NLDS_ERROR_ARGUMENT; status <= NLDS_ERROR_FORMAT; status++) {
        const char *name = nlds_status_name((nlds_status)status);
        assert_true(strncmp(name, "NLDS_ERROR_", 11) == 0);
        for (int other = 0; other < status; other++) {
            assert_true(strcmp(name, nlds_status_name((nlds_status)other)) != 0);
        }
    }
    ck_assert_str_eq(nlds_status_name(NLDS_OK), "NLDS_OK");
    ck_assert_str_eq(nlds_status_name((nlds_status)(NLDS_ERROR_FORMAT + 1)), "unknown status");
    ck_assert_str_eq(nlds_status_name((nlds_status)-1), "unknown status");
}
END_TEST

START_TEST(the_forms_of_the_version_agree)
{
    const int number = nlds_version_number();
    char text[48];
    snprintf(text, sizeof text, "%d.%d.%d", number / 10000, number / 100 % 100, number % 100);
    ck_assert_str_eq(nlds_version_string(), text);
    assert_true(number == NLDS_VERSION_NUMBER);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, each_thread_has_its_own_sentence);
    tcase_add_test(tests, prefixes_stack_and_leave_the_cause_as_text);
    tcase_add_test(tests, a_long_prefix_does_not_push_the_cause_out);
    tcase_add_test(tests, every_status_has_a_name_of_its_own);
    tcase_add_test(tests, the_forms_of_the_version_agree);
}
