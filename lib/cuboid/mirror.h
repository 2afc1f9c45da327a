/* Turning a cuboid's covariance or descriptor into that of its left-right mirror image. */
#ifndef NLDS_CUBOID_MIRROR_H
#define NLDS_CUBOID_MIRROR_H

void nlds_cuboid_mirror_covariance(double *covariance);
void nlds_cuboid_mirror_descriptor(double *descriptor);

#endif
