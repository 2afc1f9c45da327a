/** @file
 *  Unusual events, found by a recognizer that has seen only normal clips.
 *
 *  Give it #NLDS_PURPOSE_FIND_UNUSUAL, add clips of frames or of the caller's features, and train.
 *  Past `recognizer/sample bytes` it keeps an even sample of stretches of a few minutes.
 *
 *  A *score* of s means that one normal clip, or moment, in 10^s is stranger. Its scanners report
 *  the scene's spans of the one class, "unusual", each with a box around the strangest motion.
 *  Their trace gives s / (s + threshold), which passes 0.5 at the threshold. */
#ifndef NLDS_NOVELTY_H
#define NLDS_NOVELTY_H

#include <nlds/purpose.h>

NLDS_BEGIN_DECLARATIONS

/** Sets how much of what is normal may be called unusual: the share of clips, and for scanners that
 *  are made afterwards, of the time in which anything moves. It needs no training, so it may
 *  also be set in a trained or loaded recognizer.
 *  @param rate 1e-9 to 0.5; 0.01 unless set.
 *  @errors #NLDS_ERROR_ARGUMENT.
 *  @threads Needs the recognizer to itself. */
NLDS_API nlds_status nlds_recognizer_set_false_alarm_rate(nlds_recognizer *recognizer, double rate);

/** The rate of false alarms; 0 for NULL. Cannot fail.
 *  @threads May share the recognizer. */
NLDS_API double nlds_recognizer_get_false_alarm_rate(const nlds_recognizer *recognizer);

/** The score above which something is unusual, -log10 of that rate; 0 for NULL. Cannot fail.
 *  @threads May share the recognizer. */
NLDS_API double nlds_recognizer_get_novelty_threshold(const nlds_recognizer *recognizer);

/** Scores a finished clip by its strangest moment, allowing for its length.
 *  @param[out] score 0 or more; 0 for a clip without motion.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_STATE (untrained, of another purpose, or the clip is
 *          not finished), #NLDS_ERROR_DATA (too short), #NLDS_ERROR_MISMATCH, #NLDS_ERROR_NUMERIC,
 *          #NLDS_ERROR_MEMORY, #NLDS_ERROR_CANCELLED.
 *  @threads May share the recognizer and the clip. */
NLDS_API nlds_status nlds_recognizer_score_novelty(const nlds_recognizer *recognizer,
                                                   nlds_context *context, const nlds_clip *clip,
                                                   double *score);

NLDS_END_DECLARATIONS

#endif
