/* The numbers that decide who is an actor, and how each is seen. */
#ifndef NLDS_ACTORS_SETTINGS_H
#define NLDS_ACTORS_SETTINGS_H

#include "core/option.h"

/* The type, field, key, range and default of each option. */
#define NLDS_EACH_ACTOR_OPTION(ROW)                                                                \
    /* A traveller has gone this share of its own width across, or of its height up or             \
     * down. */                                                                                    \
    ROW(float, least_travel_across, "least travel across", 0, 100, 0.6)                            \
    ROW(float, least_travel_down, "least travel down", 0, 100, 0.25)                               \
    /* A whole body moves over this share of its box's height, and a limb over less. */            \
    ROW(float, whole_body_fullness, "whole body fullness", 0, 100, 0.8)                            \
    /* A second limb widens a track by more than this factor, and a mere piece by less. */         \
    ROW(float, pair_widening, "pair widening", 0, 100, 1.6)                                        \
    /* How far each sighting of a traveller moves the estimate of its height. */                   \
    ROW(float, stature_gain, "stature gain", 0, 1, 0.05)                                           \
    /* How far a track moves towards cells that it may share with another. */                      \
    ROW(float, steering_gain, "steering gain", 0, 1, 0.5)                                          \
    /* With fewer sightings, the flow tells the velocity better than they do. */                   \
    ROW(size_t, least_fitted_sightings, "least fitted sightings", 2, 32, 8)                        \
    /* One stride. Older sightings of a traveller that turns would smear its extent. */            \
    ROW(size_t, traveller_sightings, "traveller sightings", 1, 32, 12)                             \
    /* A traveller that stays unseen for longer has stopped, and is not just behind                \
     * something. */                                                                               \
    ROW(size_t, longest_coast, "longest coast", 1, 10000, 20)                                      \
    /* A jump or a bow goes up or down as far as a walk in depth, but not for so long. */          \
    ROW(size_t, least_frames_in_depth, "least frames in depth", 1, 10000, 30)                      \
    /* Gaps, as shares of a body's size. A track claims the blobs within reach. */                 \
    ROW(float, reach, "reach", 0, 100, 0.08)                                                       \
    /* A new track this near to another is a piece of it. */                                       \
    ROW(float, piece_gap, "piece gap", 0, 100, 0.2)                                                \
    /* Two limbs may have a still body between them: a share of the smaller one. */                \
    ROW(float, limb_gap, "limb gap", 0, 100, 0.5)                                                  \
    /* Pieces that stay this far apart are two things. */                                          \
    ROW(float, parting_gap, "parting gap", 0, 100, 0.35)                                           \
    /* A piece has less than this share of the body's area, or lies above or below it. */          \
    ROW(float, piece_area, "piece area", 0, 100, 0.3)                                              \
    /* Height over width, for a body. The front and back edges of a plain coat are more            \
     * slender. */                                                                                 \
    ROW(float, least_slenderness, "least slenderness", 0, 100, 1.3)                                \
    ROW(float, most_slenderness, "most slenderness", 0, 100, 5)                                    \
    /* Two heights are alike if the lesser is over this share of the greater. */                   \
    ROW(float, alike_height, "alike height", 0, 100, 0.6)                                          \
    /* In sizes a frame: velocities that differ by less are alike. */                              \
    ROW(float, alike_velocity, "alike velocity", 0, 100, 0.015)                                    \
    /* Two tracks of one thing overlap by this share of the narrower. */                           \
    ROW(float, least_joined_overlap, "least joined overlap", 0, 100, 0.7)                          \
    /* Flow that is off by one cell a frame counts like a place that is off by so many             \
     * cells. */                                                                                   \
    ROW(float, flow_cost, "flow cost", 0, 100, 4)                                                  \
    /* A smaller blob starts no track. */                                                          \
    ROW(size_t, least_new_cells, "least new cells", 1, 10000, 2)                                   \
    /* A track that is not confirmed ends when it is unseen for more frames. */                    \
    ROW(size_t, longest_unconfirmed_pause, "longest unconfirmed pause", 1, 10000, 3)               \
    /* A track splits when its pieces stay apart for so long: bodies, and limbs. */                \
    ROW(size_t, parting_frames, "parting frames", 1, 10000, 5)                                     \
    ROW(size_t, limb_parting_frames, "limb parting frames", 1, 10000, 20)                          \
    /* Tracks that keep one place and pace for so long follow one thing. */                        \
    ROW(size_t, joining_frames, "joining frames", 1, 10000, 25)                                    \
    /* A track that has been seen in fewer frames may yet prove to be noise, or a limb. */         \
    ROW(size_t, confirming_frames, "confirming frames", 1, 10000, 8)                               \
    /* A confirmed track outlasts a pause of so many frames. */                                    \
    ROW(size_t, longest_pause, "longest pause", 1, 10000, 75)                                      \
    /* A body's height over that of its limb's sweep: at least for a bow, and at most for a        \
     * hand. */                                                                                    \
    ROW(float, least_body_per_limb, "least body per limb", 1, 100, 1.3)                            \
    ROW(float, most_body_per_limb, "most body per limb", 1, 100, 3.5)                              \
    /* In heights a frame: so fast across an edge of the frame, an actor is coming or              \
     * going. */                                                                                   \
    ROW(float, least_crossing_speed, "least crossing speed", 0, 100, 0.005)                        \
    /* A detector's boxes jitter, and shrink when their subject stoops. */                         \
    ROW(float, box_gain, "box gain", 0, 1, 0.1)                                                    \
    /* Taller frames are shrunk by a whole factor. An arm in 1080 rows still fills a few           \
     * cells. */                                                                                   \
    ROW(size_t, most_rows, "most rows", 16, 16384, 540)                                            \
    /* Anything smaller shows no action. */                                                        \
    ROW(size_t, least_side_in_cells, "least side in cells", 1, 10000, 4)                           \
    /* An actor's box takes this share of its viewport's height. */                                \
    ROW(float, body_share, "body share", 0.05, 1, 0.54)                                            \
    /* A viewport is kept while its scale is off by less than this factor. */                      \
    ROW(float, scale_tolerance, "scale tolerance", 1, 10, 1.3)                                     \
    /* Viewports whose heights differ by more than this factor show different scales. */           \
    ROW(float, other_scale, "other scale", 1, 10, 1.6)                                             \
    /* In viewport heights: its least width, the room around the actor, and how near to an         \
     * edge the actor may come. */                                                                 \
    ROW(float, least_width, "least width", 0.5, 100, 1.25)                                         \
    ROW(float, room, "room", 0, 0.45, 0.15)                                                        \
    ROW(float, nearest_edge, "nearest edge", 0, 1, 0.03)                                           \
    /* A traveller gets room ahead for so many frames, up to so many viewport heights. */          \
    ROW(float, frames_ahead, "frames ahead", 0, 100, 50)                                           \
    ROW(float, most_room_ahead, "most room ahead", 0, 100, 1.2)                                    \
    /* The scene's viewport takes less than this share of the frame's height, or all of it. */     \
    ROW(float, most_scene_share, "most scene share", 0.01, 1, 0.45)                                \
    /* A body is seldom taller than this multiple of the least height that its limbs allow. */     \
    ROW(float, likely_body_per_least, "likely body per least", 0, 100, 1.5)                        \
    /* Beside the largest actor, one with less than this share of its area does not set the        \
     * scene. */                                                                                   \
    ROW(float, main_area_share, "main area share", 0, 100, 0.2)                                    \
    /* An actor is hidden while another covers this share of its box. */                           \
    ROW(float, occluded_share, "occluded share", 0, 100, 0.3)                                      \
    /* In heights. Flow spills over an actor's outline, and so do shadows. */                      \
    ROW(float, spill, "spill", 0, 100, 0.1)                                                        \
    /* One who is unseen for no more frames is still masked from the others. */                    \
    ROW(size_t, longest_blink, "longest blink", 0, 10000, 2)                                       \
    /* Steps at the wrong scale that may be forgotten. A viewport has found its scale by           \
     * then. */                                                                                    \
    ROW(size_t, most_forgotten_steps, "most forgotten steps", 0, 10000, 12)                        \
    /* In frame heights: motion that keeps so near to a side is someone who is coming or           \
     * going. */                                                                                   \
    ROW(float, side_strip, "side strip", 0, 1, 0.18)                                               \
    /* In windows. An actor who is hidden for longer is described as well as can be. */            \
    ROW(size_t, longest_hiding, "longest hiding", 0, 10000, 2)                                     \
    /* Most of what is seen in fewer frames is noise. */                                           \
    ROW(size_t, least_frames_seen, "least frames seen", 1, 10000, 2)

#define NLDS_ACTOR_FIELD(type, field, key, least, most, initial) type field;

typedef struct nlds_actor_settings {
    NLDS_EACH_ACTOR_OPTION(NLDS_ACTOR_FIELD)
    float working_height;
    /* The least height of a frame in which the scene's viewport may be less than the whole;
     * SIZE_MAX if it never is. */
    size_t wide_height;
} nlds_actor_settings;

extern const nlds_option_table nlds_actor_options;

nlds_actor_settings nlds_actor_settings_from(const double *options, const double *motion_options);

#endif
