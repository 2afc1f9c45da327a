/** @file
 *  Training on labelled clips, and naming the action in a new one.
 *
 *  Set any options, add clips, train, predict. A change to a trained recognizer (a clip added, an
 *  option given another value) makes it untrained again; it keeps its clips. A loaded recognizer
 *  holds the model but not the clips, so it cannot be trained, and only what it merely records (the
 *  frame rate, the flow's description, the clips' names, the metadata) can be set. */
#ifndef NLDS_RECOGNIZER_H
#define NLDS_RECOGNIZER_H

#include <nlds/context.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/** The most training clips in a recognizer. */
#define NLDS_RECOGNIZER_MAX_CLIPS 1000000
/** The most classes in a recognizer. */
#define NLDS_RECOGNIZER_MAX_CLASSES 20000
/** The most training clips that a model compares others with. */
#define NLDS_RECOGNIZER_MAX_LANDMARKS 20000
/** The most bytes in a label. */
#define NLDS_RECOGNIZER_MAX_LABEL 4096
/** The most bytes in the name of a training clip. */
#define NLDS_RECOGNIZER_MAX_CLIP_NAME 8192
/** The most bytes in the description of a recognizer's flow. */
#define NLDS_RECOGNIZER_MAX_FLOW_DESCRIPTION 255
/** The most bytes in a recognizer's metadata. */
#define NLDS_RECOGNIZER_MAX_METADATA 100000000
/** The most bins in one band of the recognizer's histograms. */
#define NLDS_RECOGNIZER_MAX_BINS 256
/** The most bands in the recognizer's histograms. */
#define NLDS_RECOGNIZER_MAX_BANDS 16
/** The highest order of the recognizer's systems. */
#define NLDS_RECOGNIZER_MAX_ORDER 32
/** The most words in the recognizer's codebook. */
#define NLDS_RECOGNIZER_MAX_WORDS 10000
/** The greatest working height, in pixels. */
#define NLDS_RECOGNIZER_MAX_HEIGHT 1080

NLDS_BEGIN_DECLARATIONS

/** Labelled clips, and the model trained on them. */
typedef struct nlds_recognizer nlds_recognizer;

/** The compact features of one video; see clip.h. */
typedef struct nlds_clip nlds_clip;

/** The ways to describe and compare clips. All are on unless turned off, and training leaves out
 *  those that add nothing to its held-out scores. Side and place need the dense cue to be on, and
 *  get weight only where they clearly tell classes apart. */
typedef enum nlds_cue {
    NLDS_CUE_DYNAMICS = 0, /**< How histograms of flow evolve: a Binet-Cauchy distance. */
    NLDS_CUE_MEAN = 1,     /**< Which part of the actor moves which way, over time. */
    NLDS_CUE_CUBOIDS = 2,  /**< Local motion: the EMD between signatures of cuboids. */
    NLDS_CUE_FEATURES = 3, /**< The caller's own vectors; see nlds_clip_add_features(). */
    NLDS_CUE_DENSE = 4,    /**< Many small blocks of gradients and flow, as Fisher vectors. */
    NLDS_CUE_SIDE = 5,     /**< How the dense cue's blocks differ from their mirror image. */
    NLDS_CUE_PLACE = 6,    /**< Where in the frame those blocks are, and the actor's size. */
    NLDS_CUE_EDGES = 7,    /**< Normal flow in small blocks. Not in recordings. */
    NLDS_CUE_FORCE_32_BITS = 0x7fffffff /**< Fixes the enum's width; not a value. */
} nlds_cue;

/** What the recognizer copes with. All are on unless turned off. */
typedef enum nlds_remedy {
    NLDS_REMEDY_PAN = 0,          /**< Takes out the camera's pan, zoom and roll. */
    NLDS_REMEDY_STILL_FRAMES = 1, /**< Skips repeated and still frames. */
    NLDS_REMEDY_CONTRAST = 2,     /**< Evens out the contrast of clips. */
    NLDS_REMEDY_MIRROR = 3,       /**< Takes an action and its mirror image to be the same. */
    NLDS_REMEDY_SHORT_CLIPS = 4,  /**< Also trains on short stretches of each clip. */
    NLDS_REMEDY_SIZE = 5,         /**< Resamples frames and flow to the working height. */
    NLDS_REMEDY_SMALL_ACTORS = 6, /**< Closes in on a small actor in a wide view. */
    NLDS_REMEDY_LIGHTING = 7,     /**< Evens out flicker and rolling bands; see also deflicker.h. */
    NLDS_REMEDY_CLUTTER = 8, /**< Ignores what changes but does not move: rain, burnt-in clocks. */
    NLDS_REMEDY_FORCE_32_BITS = 0x7fffffff /**< Fixes the enum's width; not a value. */
} nlds_remedy;

/** Creates a recognizer with the default options and no clips.
 *  @param[out] out The recognizer, for nlds_recognizer_destroy(); NULL on failure.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_MEMORY.
 *  @threads Any. */
NLDS_API nlds_status nlds_recognizer_create(nlds_recognizer **out);

/** Frees a recognizer. Its clips, predictions and scanners live on. NULL is harmless. Cannot fail.
 *  @threads Needs the recognizer to itself. */
NLDS_API void nlds_recognizer_destroy(nlds_recognizer *recognizer);

/** Turns a remedy on or off. All but those for contrast, mirror images and short clips shape a
 *  clip's features, so set them before making clips. Setting #NLDS_REMEDY_MIRROR either way
 *  settles whether side matters, and so turns #NLDS_CUE_SIDE off.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_STATE.
 *  @threads Needs the recognizer to itself. */
NLDS_API nlds_status nlds_recognizer_set_remedy(nlds_recognizer *recognizer, nlds_remedy remedy,
                                                bool enabled);

/** Whether a remedy is on; false for NULL or an unknown remedy. Cannot fail.
 *  @threads May share the recognizer. */
NLDS_API bool nlds_recognizer_get_remedy(const nlds_recognizer *recognizer, nlds_remedy remedy);

/** Sets the height to which frames are resampled. Set it before making clips.
 *  @param height 16 to #NLDS_RECOGNIZER_MAX_HEIGHT; 144 unless set.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_LIMIT, #NLDS_ERROR_STATE.
 *  @threads Needs the recognizer to itself. */
NLDS_API nlds_status nlds_recognizer_set_working_height(nlds_recognizer *recognizer, size_t height);

/** The working height; 0 for NULL. Cannot fail.
 *  @threads May share the recognizer. */
NLDS_API size_t nlds_recognizer_get_working_height(const nlds_recognizer *recognizer);

/** Gives the size at which the recognizer works on frames of `width` x `height`. Flow computed at a
 *  larger size is wasted work, except in wide views; see nlds_recognizer_get_wide_height(). Leave
 *  enlarging to the library: it blurs noise into what looks like motion. Proportions are kept; the
 *  width is at most 8 working heights.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_LIMIT.
 *  @threads May share the recognizer. */
NLDS_API nlds_status nlds_recognizer_fit_size(const nlds_recognizer *recognizer, size_t width,
                                              size_t height, size_t *working_width,
                                              size_t *working_height);

/** The height from which frames are wide views, in which #NLDS_REMEDY_SMALL_ACTORS looks for a
 *  small actor. Give such frames at their own size, unless their actors are known to be large.
 *  `SIZE_MAX` for NULL, and without that remedy or the one for size. Cannot fail.
 *  @threads May share the recognizer. */
NLDS_API size_t nlds_recognizer_get_wide_height(const nlds_recognizer *recognizer);

/** Records the frame rate of the training clips, so that whoever loads the model can feed it video
 *  at that rate. The library itself counts frames, never seconds, so this may also be set in a
 *  trained or loaded recognizer.
 *  @param frames_per_second 0.001 to 100000; 25 unless set.
 *  @errors #NLDS_ERROR_ARGUMENT.
 *  @threads Needs the recognizer to itself. */
NLDS_API nlds_status nlds_recognizer_set_frame_rate(nlds_recognizer *recognizer,
                                                    double frames_per_second);

/** The recorded frame rate; 0 for NULL. Cannot fail.
 *  @threads May share the recognizer. */
NLDS_API double nlds_recognizer_get_frame_rate(const nlds_recognizer *recognizer);

/** Records how the flow of the training clips was computed, so that whoever loads the model can
 *  compute it alike. The library only keeps the text, so it may also be set in a trained or loaded
 *  recognizer.
 *  @param description At most #NLDS_RECOGNIZER_MAX_FLOW_DESCRIPTION bytes; empty unless set.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_LIMIT.
 *  @threads Needs the recognizer to itself. */
NLDS_API nlds_status nlds_recognizer_set_flow_description(nlds_recognizer *recognizer,
                                                          const char *description);

/** The recorded description of the flow; NULL for NULL. Cannot fail.
 *  @return Text that lives as long as the recognizer, and changes when it is set.
 *  @threads May share the recognizer. */
NLDS_API const char *nlds_recognizer_get_flow_description(const nlds_recognizer *recognizer);

/** Turns a cue on or off. One that is off costs nothing, and one that is turned on is never left
 *  out, but for side and place: fix their weights for that. Turning the dense cue off turns off
 *  #NLDS_CUE_EDGES too, unless that has been turned on here. Set it before making clips.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_STATE.
 *  @threads Needs the recognizer to itself. */
NLDS_API nlds_status nlds_recognizer_set_cue(nlds_recognizer *recognizer, nlds_cue cue,
                                             bool enabled);

/** Whether a cue is on; false for NULL or an unknown cue. Cannot fail.
 *  @threads May share the recognizer. */
NLDS_API bool nlds_recognizer_get_cue(const nlds_recognizer *recognizer, nlds_cue cue);

/** Fixes the weight of one cue. Training chooses those that are not fixed, from held-out scores,
 *  starting at nlds_recognizer_get_weight(). Only the proportions matter, so to set those, fix the
 *  weight of every cue that is on. Training needs one weight above 0. Once the dense cue's is
 *  fixed, that of #NLDS_CUE_EDGES starts at 0.
 *  @param weight 0 to 1e6.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_STATE.
 *  @threads Needs the recognizer to itself. */
NLDS_API nlds_status nlds_recognizer_set_weight(nlds_recognizer *recognizer, nlds_cue cue,
                                                double weight);

/** A cue's fixed weight, or else the one from which training starts its choice; 0 for NULL or an
 *  unknown cue. Cannot fail.
 *  @threads May share the recognizer. */
NLDS_API double nlds_recognizer_get_weight(const nlds_recognizer *recognizer, nlds_cue cue);

/** A cue's share of the weight in the trained model, from 0 to 1; 0 for NULL, an untrained
 *  recognizer or an unknown cue. Cannot fail.
 *  @threads May share the recognizer. */
NLDS_API double nlds_recognizer_get_trained_weight(const nlds_recognizer *recognizer, nlds_cue cue);

/** Fixes the classifier's ridge penalty. A larger one trusts single clips less.
 *  @param penalty Up to 1e6; or 0, as unless set, to let training choose from held-out scores.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_STATE.
 *  @threads Needs the recognizer to itself. */
NLDS_API nlds_status nlds_recognizer_set_penalty(nlds_recognizer *recognizer, double penalty);

/** The fixed penalty; 0 for NULL or if training chooses it. Cannot fail.
 *  @threads May share the recognizer. */
NLDS_API double nlds_recognizer_get_penalty(const nlds_recognizer *recognizer);

/** Sets how many training clips become landmarks, which the model keeps and compares others with.
 *  Further clips still train the classifier, in time that grows only as their number. A model's
 *  size and a prediction's time grow with the landmarks, and training with their square.
 *  @param count 2 to #NLDS_RECOGNIZER_MAX_LANDMARKS. Unless set, 32 a class, from 1024 to 4096.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_LIMIT, #NLDS_ERROR_STATE.
 *  @threads Needs the recognizer to itself. */
NLDS_API nlds_status nlds_recognizer_set_landmark_count(nlds_recognizer *recognizer, size_t count);

/** The most landmarks asked for; 0 for NULL. Cannot fail.
 *  @threads May share the recognizer. */
NLDS_API size_t nlds_recognizer_get_landmark_count(const nlds_recognizer *recognizer);

/** Sets the length of the windows that #NLDS_REMEDY_SHORT_CLIPS trains on. Scanners start with it.
 *  @param frames 8 to 10000; 20 unless set.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_LIMIT, #NLDS_ERROR_STATE.
 *  @threads Needs the recognizer to itself. */
NLDS_API nlds_status nlds_recognizer_set_window(nlds_recognizer *recognizer, size_t frames);

/** The length of the training windows; 0 for NULL. Cannot fail.
 *  @threads May share the recognizer. */
NLDS_API size_t nlds_recognizer_get_window(const nlds_recognizer *recognizer);

/** Sets the bins in each band of the histograms of flow. Set it before making clips.
 *  @param bins 2 to #NLDS_RECOGNIZER_MAX_BINS; 16 unless set.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_LIMIT, #NLDS_ERROR_STATE.
 *  @threads Needs the recognizer to itself. */
NLDS_API nlds_status nlds_recognizer_set_bins(nlds_recognizer *recognizer, size_t bins);

/** The bins in each band; 0 for NULL. Cannot fail.
 *  @threads May share the recognizer. */
NLDS_API size_t nlds_recognizer_get_bins(const nlds_recognizer *recognizer);

/** Sets the horizontal bands of the histograms of flow. Set it before making clips.
 *  @param bands 1 to #NLDS_RECOGNIZER_MAX_BANDS; 3 unless set.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_LIMIT, #NLDS_ERROR_STATE.
 *  @threads Needs the recognizer to itself. */
NLDS_API nlds_status nlds_recognizer_set_bands(nlds_recognizer *recognizer, size_t bands);

/** The number of bands; 0 for NULL. Cannot fail.
 *  @threads May share the recognizer. */
NLDS_API size_t nlds_recognizer_get_bands(const nlds_recognizer *recognizer);

/** Sets the order of the systems behind #NLDS_CUE_DYNAMICS.
 *  @param order 1 to #NLDS_RECOGNIZER_MAX_ORDER; 5 unless set.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_LIMIT, #NLDS_ERROR_STATE.
 *  @threads Needs the recognizer to itself. */
NLDS_API nlds_status nlds_recognizer_set_order(nlds_recognizer *recognizer, size_t order);

/** The order of the systems; 0 for NULL. Cannot fail.
 *  @threads May share the recognizer. */
NLDS_API size_t nlds_recognizer_get_order(const nlds_recognizer *recognizer);

/** Sets the size of the codebook behind #NLDS_CUE_CUBOIDS.
 *  @param count 1 to #NLDS_RECOGNIZER_MAX_WORDS; 300 unless set.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_LIMIT, #NLDS_ERROR_STATE.
 *  @threads Needs the recognizer to itself. */
NLDS_API nlds_status nlds_recognizer_set_word_count(nlds_recognizer *recognizer, size_t count);

/** The number of words asked for; 0 for NULL. Cannot fail.
 *  @threads May share the recognizer. */
NLDS_API size_t nlds_recognizer_get_word_count(const nlds_recognizer *recognizer);

/** Sets the seed of all that training draws at random; 0 unless set.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_STATE.
 *  @threads Needs the recognizer to itself. */
NLDS_API nlds_status nlds_recognizer_set_seed(nlds_recognizer *recognizer, uint64_t seed);

/** The seed; 0 for NULL. Cannot fail.
 *  @threads May share the recognizer. */
NLDS_API uint64_t nlds_recognizer_get_seed(const nlds_recognizer *recognizer);

/** Adds a training clip. Clips are numbered from 0 as they are added, and classes as their labels
 *  first appear. The recognizer copies the clip's features and the label.
 *  @param clip  Finished, made with the same options as this recognizer has, and with as many
 *               channels of features as earlier clips. If over a third of a class have no
 *               motion, and more than one, its label is an answer for still clips.
 *  @param label Any text of 1 to #NLDS_RECOGNIZER_MAX_LABEL bytes; equal bytes are one class.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_DATA (too short), #NLDS_ERROR_MISMATCH,
 *          #NLDS_ERROR_LIMIT, #NLDS_ERROR_STATE, #NLDS_ERROR_MEMORY.
 *  @threads Needs the recognizer to itself; may share the clip. */
NLDS_API nlds_status nlds_recognizer_add_clip(nlds_recognizer *recognizer, const nlds_clip *clip,
                                              const char *label);

/** Adds a training clip, as nlds_recognizer_add_clip() does, to a group such as its person or
 *  camera. Held-out scores leave out whole groups, so the weights, the probabilities and the
 *  familiarity then suit clips of a new group. A clip added without one is a group by itself.
 *  @param group Any number; clips with the same one are one group.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_DATA (too short), #NLDS_ERROR_MISMATCH,
 *          #NLDS_ERROR_LIMIT, #NLDS_ERROR_STATE, #NLDS_ERROR_MEMORY.
 *  @threads Needs the recognizer to itself; may share the clip. */
NLDS_API nlds_status nlds_recognizer_add_clip_in_group(nlds_recognizer *recognizer,
                                                       const nlds_clip *clip, const char *label,
                                                       uint64_t group);

/** Trains on all clips added so far. A failure loses none of them.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_STATE (no clips with motion, one class, or no weight
 *          above 0), #NLDS_ERROR_NUMERIC, #NLDS_ERROR_MEMORY, #NLDS_ERROR_CANCELLED.
 *  @threads Needs the recognizer to itself. */
NLDS_API nlds_status nlds_recognizer_train(nlds_recognizer *recognizer, nlds_context *context);

/** Whether the recognizer can predict; false for NULL. Cannot fail.
 *  @threads May share the recognizer. */
NLDS_API bool nlds_recognizer_is_trained(const nlds_recognizer *recognizer);

/** The number of training clips; 0 for NULL. Cannot fail.
 *  @threads May share the recognizer. */
NLDS_API size_t nlds_recognizer_get_clip_count(const nlds_recognizer *recognizer);

/** The class of a training clip; `SIZE_MAX` if there is no such clip. Cannot fail.
 *  @threads May share the recognizer. */
NLDS_API size_t nlds_recognizer_get_clip_class(const nlds_recognizer *recognizer, size_t clip);

/** Records a name for a training clip, such as its file's, so that whoever loads the model can tell
 *  which clip a prediction is nearest to. The library only keeps the text, so it may also be set in
 *  a trained or loaded recognizer.
 *  @param clip Below nlds_recognizer_get_clip_count().
 *  @param name At most #NLDS_RECOGNIZER_MAX_CLIP_NAME bytes; empty unless set. Copied.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_LIMIT, #NLDS_ERROR_MEMORY.
 *  @threads Needs the recognizer to itself. */
NLDS_API nlds_status nlds_recognizer_set_clip_name(nlds_recognizer *recognizer, size_t clip,
                                                   const char *name);

/** The recorded name of a training clip. Cannot fail.
 *  @return Text that lives until it is set again or the recognizer is destroyed; NULL if there is
 *          no such clip.
 *  @threads May share the recognizer. */
NLDS_API const char *nlds_recognizer_get_clip_name(const nlds_recognizer *recognizer, size_t clip);

/** Records text of the caller's own with the model, such as the names of its channels. The library
 *  only keeps the text, so it may also be set in a trained or loaded recognizer.
 *  @param text At most #NLDS_RECOGNIZER_MAX_METADATA bytes; empty unless set. Copied.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_LIMIT, #NLDS_ERROR_MEMORY.
 *  @threads Needs the recognizer to itself. */
NLDS_API nlds_status nlds_recognizer_set_metadata(nlds_recognizer *recognizer, const char *text);

/** The recorded metadata. Cannot fail.
 *  @return Text that lives until it is set again or the recognizer is destroyed; NULL for NULL.
 *  @threads May share the recognizer. */
NLDS_API const char *nlds_recognizer_get_metadata(const nlds_recognizer *recognizer);

/** The channels of the caller's features in the training clips; 0 for NULL or none. Cannot fail.
 *  @threads May share the recognizer. */
NLDS_API size_t nlds_recognizer_get_channel_count(const nlds_recognizer *recognizer);

/** The number of classes; 0 for NULL. Cannot fail.
 *  @threads May share the recognizer. */
NLDS_API size_t nlds_recognizer_get_class_count(const nlds_recognizer *recognizer);

/** The label of a class. Cannot fail.
 *  @return Text that lives as long as the recognizer; NULL if there is no such class.
 *  @threads May share the recognizer. */
NLDS_API const char *nlds_recognizer_get_label(const nlds_recognizer *recognizer,
                                               size_t class_index);

/** The bytes that nlds_recognizer_save() writes; 0 for NULL or an untrained one. Cannot fail.
 *  @threads May share the recognizer. */
NLDS_API size_t nlds_recognizer_get_saved_size(const nlds_recognizer *recognizer);

/** Writes a trained recognizer's model into the caller's buffer of `capacity` bytes.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_STATE, #NLDS_ERROR_CAPACITY.
 *  @threads May share the recognizer. */
NLDS_API nlds_status nlds_recognizer_save(const nlds_recognizer *recognizer, void *buffer,
                                          size_t capacity);

/** Reads what nlds_recognizer_save() wrote, and keeps no pointer into the buffer.
 *  @param[out] out The recognizer, for nlds_recognizer_destroy(); NULL on failure.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_FORMAT, #NLDS_ERROR_LIMIT, #NLDS_ERROR_MEMORY.
 *  @threads Any. */
NLDS_API nlds_status nlds_recognizer_load(const void *buffer, size_t size, nlds_recognizer **out);

/** Saves to a file, which is replaced atomically: after any failure the old one is intact. A
 *  symbolic link is followed, and an existing file keeps its permissions, group and owner as far as
 *  the user may set them. On Windows the path is UTF-8, and only the permissions are kept.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_STATE, #NLDS_ERROR_FILE, #NLDS_ERROR_MEMORY.
 *  @threads May share the recognizer. */
NLDS_API nlds_status nlds_recognizer_save_file(const nlds_recognizer *recognizer, const char *path);

/** Loads from a regular file. On Windows the path is UTF-8.
 *  @param[out] out The recognizer, for nlds_recognizer_destroy(); NULL on failure.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_FILE, #NLDS_ERROR_FORMAT, #NLDS_ERROR_MEMORY.
 *  @threads Any. */
NLDS_API nlds_status nlds_recognizer_load_file(const char *path, nlds_recognizer **out);

NLDS_END_DECLARATIONS

#endif
