#include "core/memory.h"
#include "core/size.h"
#include "support/suite.h"

START_TEST(blocks_are_aligned_and_filled_as_asked)
{
    static const unsigned char source[] = {1, 2, 3, 4, 5, 6};
    for (size_t count = 0; count <= sizeof source; count++) {
        unsigned char *zeroed = NULL;
        unsigned char *copy = NULL;
        assert_ok(NLDS_NEW_ZEROED(zeroed, count));
        assert_ok(NLDS_NEW_COPY(copy, count > 0 ? source : NULL, count));
        assert_true(zeroed != NULL && (uintptr_t)zeroed % NLDS_ALIGNMENT == 0);
        assert_true(copy != NULL && (uintptr_t)copy % NLDS_ALIGNMENT == 0);
        for (size_t i = 0; i < count; i++) {
            assert_true(zeroed[i] == 0 && copy[i] == source[i]);
        }
        nlds_free(zeroed);
        nlds_free(copy);
    }
}
END_TEST

START_TEST(a_size_that_overflows_is_refused)
{
    /* Times 8 bytes, this wraps round to 8. */
    const size_t count = SIZE_MAX / 8 + 2;
    const double source = 0;
    double *block = NULL;
    assert_fails(NLDS_NEW(block, count), NLDS_ERROR_MEMORY, "items of 8 bytes");
    assert_fails(NLDS_NEW_ZEROED(block, count), NLDS_ERROR_MEMORY, "no memory");
    assert_fails(NLDS_NEW_COPY(block, &source, count), NLDS_ERROR_MEMORY, "no memory");
}
END_TEST

START_TEST(an_array_grows_geometrically_and_keeps_its_contents)
{
    size_t *array = NULL;
    size_t capacity = 0;
    size_t growths = 0;
    for (size_t i = 0; i < 10000; i++) {
        const size_t before = capacity;
        assert_ok(NLDS_RESERVE(array, capacity, i + 1));
        assert_true(array != NULL && capacity > i);
        growths += capacity != before;
        array[i] = i;
    }
    assert_true(growths < 30);

    const size_t before = capacity;
    assert_fails(NLDS_RESERVE(array, capacity, SIZE_MAX), NLDS_ERROR_MEMORY, "no memory");
    assert_true(capacity == before);
    for (size_t i = 0; i < 10000; i++) {
        assert_true(array[i] == i);
    }
    nlds_free(array);
}
END_TEST

START_TEST(size_arithmetic_does_not_wrap)
{
    assert_true(nlds_size_product(6, 7) == 42 && nlds_size_product(0, SIZE_MAX) == 0);
    assert_true(nlds_size_product(SIZE_MAX / 2 + 1, 2) == SIZE_MAX);
    assert_true(nlds_divide_up(SIZE_MAX, 2) == SIZE_MAX / 2 + 1);
    assert_true(nlds_round_up(0, 8) == 0 && nlds_round_up(8, 8) == 8 && nlds_round_up(9, 8) == 16);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, blocks_are_aligned_and_filled_as_asked);
    tcase_add_test(tests, a_size_that_overflows_is_refused);
    tcase_add_test(tests, an_array_grows_geometrically_and_keeps_its_contents);
    tcase_add_test(tests, size_arithmetic_does_not_wrap);
}
