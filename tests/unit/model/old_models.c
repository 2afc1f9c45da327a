/* A model that libnlds 1.0 stored keeps its meaning. */
#include "support/fixtures.h"
#include "support/recognizing.h"

typedef struct old_answer {
    take plan;
    const char *label;
    size_t nearest_clip;
    double familiarity;
    double scores[4];
} old_answer;

/* What libnlds 1.0 answered with recognizer-windows-1.nlds, which it had trained on one take each
 * of walking, waving, jumping and a rising scene. */
static const old_answer OLD_ANSWERS[] = {
    {{.action = FIGURE_WALK, .seed = 11, .frames = 30},
     "walk",
     0,
     0.991496,
     {0.922134, 0.015218, 0.005256, 0.013147}},
    {{.action = FIGURE_WAVE, .seed = 12, .frames = 14, .mirrored = true},
     "wave",
     1,
     0.923425,
     {0.049328, 0.766474, 0.046420, 0.035280}},
    {{.action = FIGURE_WALK, .seed = 13, .frames = 24, .noise = 4},
     "walk",
     0,
     0.973690,
     {0.880791, 0.041423, 0.016708, 0.018220}},
    {{.action = FIGURE_WAVE, .seed = 15, .frames = 24, .pan = 0.7},
     "wave",
     1,
     0.899880,
     {0.061272, 0.760438, 0.019038, 0.023511}},
    {{.action = FIGURE_WALK, .seed = 16, .frames = 24, .pan = -1.5},
     "walk",
     0,
     0.562227,
     {0.662590, 0.076005, 0.035371, 0.020742}},
    {{.action = FIGURE_JUMP, .seed = 17, .frames = 24, .noise = 3, .pan = 0.3},
     "jump",
     2,
     0.691544,
     {0.088900, 0.185682, 0.606876, 0.048313}},
    {{.action = FIGURE_WAVE, .seed = 18, .frames = 20, .repeat_every = 3, .lead_in = 6},
     "wave",
     1,
     0.919648,
     {0.046315, 0.764331, 0.054729, 0.027915}},
    {{.action = FIGURE_JUMP, .seed = 19, .frames = 16, .enlargement = 1.5},
     "jump",
     2,
     0.993640,
     {0.007030, 0.032175, 0.851362, 0.050010}},
    {{.scene = SCENERY_RISING, .seed = 20, .frames = 12, .noise = 2},
     "rising",
     3,
     0.781079,
     {0.093627, 0.111488, 0.052307, 0.661169}},
    {{.scene = SCENERY_SWIRL, .seed = 21, .frames = 16},
     "wave",
     1,
     0.104665,
     {0.215415, 0.347790, 0.089637, 0.138809}},
};

static nlds_recognizer *load_old_model(void)
{
    stored_form form;
    form.bytes = read_fixture("recognizer-windows-1.nlds", &form.size);
    return load_recognizer(form);
}

START_TEST(a_version_1_model_gives_its_old_answers_and_keeps_them_in_version_2)
{
    nlds_recognizer *old = load_old_model();
    const stored_form resaved = store_recognizer(old);
    nlds_recognizer *again = load_recognizer(resaved);
    assert_true(are_same_bytes(store_recognizer(again), resaved));
    for (size_t i = 0; i < COUNT_OF(OLD_ANSWERS); i++) {
        const old_answer *expected = &OLD_ANSWERS[i];
        const verdict found = judge_take(old, expected->plan);
        ck_assert_str_eq(nlds_recognizer_get_label(old, found.class_index), expected->label);
        ck_assert_uint_eq(found.nearest_clip, expected->nearest_clip);
        assert_all_close(found.scores, expected->scores, 4, 1e-4);
        assert_close(found.familiarity, expected->familiarity, 1e-4);
        assert_same_verdict(judge_take(again, expected->plan), found);
    }
    nlds_recognizer_destroy(old);
    nlds_recognizer_destroy(again);
}
END_TEST

START_TEST(a_version_1_model_has_its_options_and_none_of_the_later_ones)
{
    nlds_recognizer *old = load_old_model();
    ck_assert_uint_eq(nlds_recognizer_get_bins(old), 8);
    ck_assert_uint_eq(nlds_recognizer_get_order(old), 3);
    ck_assert_str_eq(nlds_recognizer_get_flow_description(old), "");
    assert_close(nlds_recognizer_get_weight(old, NLDS_CUE_CUBOIDS), 0.75, 0);
    assert_true(!nlds_recognizer_get_cue(old, NLDS_CUE_DENSE));
    for (nlds_remedy remedy = 0; remedy <= NLDS_REMEDY_CLUTTER; remedy++) {
        ck_assert_int_eq(nlds_recognizer_get_remedy(old, remedy), remedy <= NLDS_REMEDY_SIZE);
    }
    /* 1.0 lost this one in its noise. */
    nlds_clip *faint = film_clip(
        old, NULL,
        (take){.action = FIGURE_JUMP, .seed = 14, .frames = 24, .noise = 8, .dimming = 0.4});
    assert_true(!nlds_clip_has_motion(faint));
    nlds_clip_destroy(faint);
    nlds_recognizer_destroy(old);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_version_1_model_gives_its_old_answers_and_keeps_them_in_version_2);
    tcase_add_test(tests, a_version_1_model_has_its_options_and_none_of_the_later_ones);
}
