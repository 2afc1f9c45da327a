# Debian ships LAPACKE apart from OpenBLAS; conda-forge and Homebrew have it inside.
linear_algebra = [dependency(get_option('blas'), include_type: 'system')]
if not cc.has_function('LAPACKE_dsyevd_work', dependencies: linear_algebra)
  linear_algebra += dependency('lapacke', include_type: 'system')
endif
foreach header : ['cblas.h', 'lapacke.h']
  if not cc.check_header(header, dependencies: linear_algebra)
    error('The header @0@ is missing or does not compile.'.format(header),
          'Install the development files of the BLAS "@0@" and of LAPACKE.'.format(get_option('blas')))
  endif
endforeach
# Such a library would link, and then read every size wrongly.
takes_32_bit_integers = '''
#include <cblas.h>
#include <lapacke.h>
double cblas_ddot(int, const double *, int, const double *, int);
_Static_assert(sizeof(lapack_int) == 4, "LAPACKE has 64-bit integers");
'''
# Debian's blas64 comes with the headers of the 32-bit library, so the library is asked too.
# Read as 64 bits, the count below is not 1.
reads_64_bit_integers = '''
double ddot_(const int *, const double *, const int *, const double *, const int *);
int main(void)
{
    _Alignas(8) const int count[] = {1, -1}, step[] = {0, 0};
    const double one = 1;
    return ddot_(count, &one, step, &one, step) == 1 ? 0 : 64;
}
'''
blas_fits = cc.compiles(takes_32_bit_integers, dependencies: linear_algebra, name: '32-bit BLAS headers')
if blas_fits and meson.can_run_host_binaries()
  probe = cc.run(reads_64_bit_integers, dependencies: linear_algebra, name: '32-bit BLAS library')
  blas_fits = probe.returncode() != 64
endif
if not blas_fits
  error('libnlds needs CBLAS and LAPACKE with 32-bit integers, not an ILP64 build such as openblas64.',
        'Name another BLAS than "@0@" with -Dblas.'.format(get_option('blas')))
endif
libm = cc.find_library('m', required: false)
library_dependencies = [linear_algebra, libm, dependency('threads')]
private_includes = include_directories('.')

sources = files(
  'actors/actors.c',
  'actors/occlusion.c',
  'actors/settings.c',
  'actors/track.c',
  'actors/tracker.c',
  'actors/viewport.c',
  'classify/calibration.c',
  'classify/evaluation.c',
  'classify/hmm.c',
  'classify/labels.c',
  'classify/neighbours.c',
  'classify/nystrom.c',
  'classify/rarity.c',
  'classify/ridge.c',
  'classify/ridge_fit.c',
  'clip/clip.c',
  'clip/clock.c',
  'clip/extractor.c',
  'clip/features.c',
  'clip/options.c',
  'clip/recording.c',
  'clip/removals.c',
  'clip/scene.c',
  'clip/storage.c',
  'clip/summary.c',
  'clip/timeline.c',
  'codebook/clustering.c',
  'codebook/codebook.c',
  'codebook/kmeans.c',
  'codebook/nearest.c',
  'core/context.c',
  'core/error.c',
  'core/file.c',
  'core/memory.c',
  'core/parallel.c',
  'core/pool.c',
  'core/processor.c',
  'core/quantile.c',
  'core/record.c',
  'core/validate.c',
  'core/version.c',
  'core/view.c',
  'cuboid/contrast.c',
  'cuboid/covariance.c',
  'cuboid/cuboids.c',
  'cuboid/detector.c',
  'cuboid/filters.c',
  'cuboid/maxima.c',
  'cuboid/mirror.c',
  'cuboid/region.c',
  'cuboid/ring.c',
  'cuboid/selection.c',
  'cuboid/stream.c',
  'cues/cuboids/cuboids.c',
  'cues/cuboids/strongest.c',
  'cues/dense/blocks.c',
  'cues/dense/coordinates.c',
  'cues/dense/dense.c',
  'cues/dense/edges.c',
  'cues/dense/levels.c',
  'cues/dense/place.c',
  'cues/dense/place_cue.c',
  'cues/dense/projections.c',
  'cues/dense/sampling.c',
  'cues/dense/slabs.c',
  'cues/dense/vocabulary.c',
  'cues/dynamics.c',
  'cues/list.c',
  'cues/mean/layout.c',
  'cues/mean/mean.c',
  'cues/observations.c',
  'cues/patches.c',
  'cues/sequence/channels.c',
  'cues/sequence/components.c',
  'cues/sequence/covariances.c',
  'cues/sequence/filters.c',
  'cues/sequence/missing.c',
  'cues/sequence/sequence.c',
  'cues/sequence/warping.c',
  'emd/basis.c',
  'emd/distances.c',
  'emd/ground.c',
  'emd/nearest.c',
  'emd/optimum.c',
  'emd/point_set.c',
  'emd/problem.c',
  'emd/shortlist.c',
  'emd/signatures.c',
  'emd/simplex.c',
  'emd/small.c',
  'emd/solve.c',
  'emd/tree.c',
  'emd/wide.c',
  'feed/changes.c',
  'feed/deflicker.c',
  'feed/delivery.c',
  'feed/denoiser.c',
  'feed/feed.c',
  'feed/framing.c',
  'feed/intake.c',
  'feed/interpolation.c',
  'feed/levels.c',
  'feed/options.c',
  'feed/queue.c',
  'feed/retimer.c',
  'feed/scaler.c',
  'feed/sparse_flow.c',
  'fisher/encoder.c',
  'fisher/fisher_encoder.c',
  'fisher/fisher_fitter.c',
  'fisher/fitting.c',
  'fisher/gaussians.c',
  'fisher/mixture.c',
  'fisher/mixture_fitter.c',
  'fisher/seeding.c',
  'fisher/units.c',
  'fisher/whitening.c',
  'hoof/hoof.c',
  'intervals/intervals.c',
  'intervals/scorer.c',
  'kernel/compare.c',
  'kernel/custom.c',
  'kernel/kernel.c',
  'kernel/prepare.c',
  'linalg/cholesky.c',
  'linalg/dense.c',
  'linalg/gate.c',
  'linalg/jacobi.c',
  'linalg/leading.c',
  'linalg/log_spectrum.c',
  'linalg/pairwise.c',
  'linalg/panel.c',
  'linalg/schur.c',
  'linalg/small.c',
  'linalg/tridiagonal.c',
  'logcov/affine.c',
  'logcov/affine_distances.c',
  'logcov/affine_mean.c',
  'logcov/exponential.c',
  'logcov/logarithm.c',
  'logcov/logcov.c',
  'logcov/mapping.c',
  'logcov/samples.c',
  'logcov/shrinkage.c',
  'logcov/whitening.c',
  'logcov/windows.c',
  'model/embedding.c',
  'model/format.c',
  'model/fusion.c',
  'model/hops.c',
  'model/labels.c',
  'model/model.c',
  'model/motion_map.c',
  'model/nearest_clips.c',
  'model/notes.c',
  'model/novelty.c',
  'model/prediction.c',
  'model/segmenter.c',
  'model/version_1.c',
  'motion/analyser.c',
  'motion/blobs.c',
  'motion/camera.c',
  'motion/cells.c',
  'motion/clutter.c',
  'motion/foreground.c',
  'motion/lighting.c',
  'motion/mask.c',
  'motion/noise.c',
  'motion/options.c',
  'motion/resample.c',
  'motion/resample_flow.c',
  'recognizer/clip_names.c',
  'recognizer/embedder.c',
  'recognizer/handles.c',
  'recognizer/metadata.c',
  'recognizer/purpose.c',
  'recognizer/recognizer.c',
  'recognizer/recordings.c',
  'recognizer/settings.c',
  'recognizer/storage.c',
  'recognizer/training.c',
  'scan/actor_windows.c',
  'scan/alarms.c',
  'scan/decoding.c',
  'scan/kinds.c',
  'scan/moments.c',
  'scan/scan.c',
  'scan/scanner.c',
  'scan/settings.c',
  'scan/sliding.c',
  'scan/smoother.c',
  'scan/span.c',
  'scan/subject.c',
  'scan/trail.c',
  'scan/window.c',
  'system/binet_cauchy.c',
  'system/bundles.c',
  'system/centring.c',
  'system/collection.c',
  'system/comparison.c',
  'system/delays.c',
  'system/dynamics.c',
  'system/given.c',
  'system/identifier.c',
  'system/martin.c',
  'system/pairing.c',
  'system/payload.c',
  'system/pca.c',
  'system/preparation.c',
  'system/profiler.c',
  'system/search.c',
  'system/simulation.c',
  'system/spectrum.c',
  'system/storage.c',
  'system/system.c',
  'train/classifier.c',
  'train/familiarity.c',
  'train/held_out.c',
  'train/landmarks.c',
  'train/many_clips.c',
  'train/normal.c',
  'train/normal_sample.c',
  'train/normal_windows.c',
  'train/obstacles.c',
  'train/outliers.c',
  'train/pairs.c',
  'train/recordings/embedding.c',
  'train/recordings/examples.c',
  'train/recordings/hop_classifier.c',
  'train/recordings/recording_set.c',
  'train/recordings/segmentation.c',
  'train/stillness.c',
  'train/train.c',
  'train/training_set.c',
  'train/unlabelled.c',
)

if host_machine.system() == 'windows'
  sources += files('core/windows/file.c', 'core/windows/process.c')
else
  sources += files('core/posix/cores.c', 'core/posix/file.c', 'core/posix/process.c')
endif

# Each of these is compiled once for each level; core/dispatch.h picks one at run time.
simd_sources = files(
  'codebook/nearest_simd.c',
  'cuboid/covariance_simd.c',
  'cuboid/response_simd.c',
  'cues/dense/descriptors_simd.c',
  'cues/dense/levels_simd.c',
  'cues/dense/strips_simd.c',
  'cues/sequence/arithmetic_simd.c',
  'emd/scan_simd.c',
  'emd/small_simd.c',
  'emd/small_start_simd.c',
  'feed/pixels_simd.c',
  'fisher/blocks_simd.c',
  'hoof/hoof_simd.c',
  'kernel/histogram_simd.c',
  'linalg/jacobi_simd.c',
  'linalg/pairwise_simd.c',
  'linalg/panel_simd.c',
  'linalg/product_simd.c',
  'linalg/tridiagonal_simd.c',
  'logcov/samples_simd.c',
  'motion/cell_simd.c',
  'motion/warp_simd.c',
  'system/centring_simd.c',
  'system/pairs_simd.c',
)

simd_levels = {
  'scalar': ['-DNLDS_VECTOR_BYTES=0', '-fno-tree-vectorize', '-fno-tree-slp-vectorize'],
  'portable': ['-DNLDS_VECTOR_BYTES=16'],
}
if host_machine.cpu_family() == 'x86_64'
  avx2_flags = ['-mavx2', '-mfma']
  # GCC aligns Windows's stack to 16 bytes, yet spills wider vectors with aligned moves (its bug 54412).
  if host_machine.system() == 'windows' and cc.get_id() == 'gcc'
    avx2_flags += cc.get_supported_arguments('-Wa,-muse-unaligned-vector-move', checked: 'require')
  endif
  avx512_flags = avx2_flags + ['-mavx512f', '-mavx512dq', '-mavx512bw', '-mavx512vl']
  simd_levels += {
    'avx2': ['-DNLDS_VECTOR_BYTES=32'] + avx2_flags,
    'avx512': ['-DNLDS_VECTOR_BYTES=64'] + avx512_flags,
  }
endif

part_settings = {
  'include_directories': [public_includes, private_includes],
  'dependencies': library_dependencies,
  'gnu_symbol_visibility': 'hidden',
  'pic': true,
}
parts = [static_library('nlds_common', sources, kwargs: part_settings)]
foreach level, flags : simd_levels
  parts += static_library('nlds_' + level, simd_sources, c_args: flags, kwargs: part_settings)
endforeach

# library() would make every user of nlds.pc need the BLAS's own pkg-config file.
library_settings = {'link_whole': parts, 'dependencies': library_dependencies, 'install': true}
if get_option('default_library') != 'shared'
  static_nlds = static_library('nlds', kwargs: library_settings)
  libnlds = static_nlds
endif
if get_option('default_library') != 'static'
  version_script = meson.current_source_dir() / 'nlds.map'
  libnlds = shared_library(
    'nlds',
    link_args: cc.get_supported_link_arguments('-Wl,--version-script=' + version_script),
    link_depends: version_script,
    version: meson.project_version(),
    soversion: 1,
    kwargs: library_settings,
  )
endif

nlds_dep = declare_dependency(include_directories: public_includes, link_with: libnlds)
meson.override_dependency('nlds', nlds_dep)

# Tests link the objects themselves, to reach private functions and to intercept libc calls.
nlds_private_dep = declare_dependency(
  include_directories: [public_includes, private_includes],
  link_whole: parts,
  dependencies: library_dependencies,
)
