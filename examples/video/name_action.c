/* name_action MODEL VIDEO: names the action in a video file. */
#include <nlds/video.h>

#include <stdio.h>

int main(int count, char **arguments)
{
    nlds_recognizer *model = NULL;
    nlds_video *video = NULL;
    nlds_clip *clip = NULL;
    nlds_prediction *answer = NULL;
    if (count != 3) {
        fputs("usage: name_action MODEL VIDEO\n", stderr);
    } else if (nlds_recognizer_load_file(arguments[1], &model) != NLDS_OK ||
               nlds_video_open(arguments[2], &video) != NLDS_OK ||
               nlds_video_read_clip(video, NULL, model, &clip) != NLDS_OK ||
               nlds_recognizer_predict(model, NULL, clip, &answer) != NLDS_OK) {
        fprintf(stderr, "%s\n", nlds_last_error());
    } else {
        printf("%s\t%.3f\n", nlds_prediction_get_label(answer), nlds_prediction_get_score(answer));
    }
    const int status = answer != NULL ? 0 : 1;
    nlds_prediction_destroy(answer);
    nlds_clip_destroy(clip);
    nlds_video_destroy(video);
    nlds_recognizer_destroy(model);
    return status;
}
