/** @file
 *  The whole interface of libnlds. */
#ifndef NLDS_NLDS_H
#define NLDS_NLDS_H

#include <nlds/binet_cauchy.h>
#include <nlds/clip.h>
#include <nlds/codebook.h>
#include <nlds/collection.h>
#include <nlds/context.h>
#include <nlds/cuboids.h>
#include <nlds/deflicker.h>
#include <nlds/detector.h>
#include <nlds/embedder.h>
#include <nlds/emd.h>
#include <nlds/evaluation.h>
#include <nlds/feed.h>
#include <nlds/fisher_encoder.h>
#include <nlds/fisher_fitter.h>
#include <nlds/hoof.h>
#include <nlds/identifier.h>
#include <nlds/intervals.h>
#include <nlds/kernel.h>
#include <nlds/kmeans.h>
#include <nlds/limits.h>
#include <nlds/logcov.h>
#include <nlds/martin.h>
#include <nlds/mixture.h>
#include <nlds/mixture_fitter.h>
#include <nlds/neighbours.h>
#include <nlds/novelty.h>
#include <nlds/options.h>
#include <nlds/point_set.h>
#include <nlds/prediction.h>
#include <nlds/purpose.h>
#include <nlds/recognizer.h>
#include <nlds/recording.h>
#include <nlds/ridge.h>
#include <nlds/scanner.h>
#include <nlds/scorer.h>
#include <nlds/span.h>
#include <nlds/status.h>
#include <nlds/system.h>
#include <nlds/training.h>
#include <nlds/version.h>
#include <nlds/view.h>

#endif
