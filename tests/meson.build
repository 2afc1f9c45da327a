test_support = static_library(
  'test_support',
  '../examples/demo/figures.c',
  'support/feeding.c',
  'support/filming.c',
  'support/generate.c',
  'support/guarded.c',
  'support/street.c',
  'support/suite.c',
  'support/systems.c',
  'support/transport.c',
  include_directories: include_directories('../examples/demo'),
  dependencies: [check, nlds_private_dep.partial_dependency(compile_args: true, includes: true)],
)
test_dep = declare_dependency(
  compile_args: '-DFIXTURE_FOLDER="' + meson.current_source_dir() / 'formats"',
  include_directories: include_directories('.', '../examples/demo'),
  link_with: test_support,
  dependencies: [check, nlds_private_dep],
)

test_sources = [
  'unit/actors/tracker.c',
  'unit/classify/held_out.c',
  'unit/classify/hmm.c',
  'unit/classify/neighbours.c',
  'unit/classify/rarity.c',
  'unit/classify/ridge.c',
  'unit/clip/clock.c',
  'unit/clip/clips.c',
  'unit/codebook/codebook.c',
  'unit/core/context.c',
  'unit/core/errors.c',
  'unit/core/files.c',
  'unit/core/floating.c',
  'unit/core/memory.c',
  'unit/core/record.c',
  'unit/core/validate.c',
  'unit/core/view.c',
  'unit/cuboid/cuboids.c',
  'unit/cuboid/detector.c',
  'unit/cuboid/stream.c',
  'unit/cues/dense.c',
  'unit/cues/edges.c',
  'unit/cues/features.c',
  'unit/cues/missing_values.c',
  'unit/cues/sequences.c',
  'unit/emd/emd.c',
  'unit/emd/emd_optimality.c',
  'unit/emd/point_set.c',
  'unit/feed/crowds.c',
  'unit/feed/filling.c',
  'unit/feed/option_ranges.c',
  'unit/feed/queueing.c',
  'unit/feed/working_frames.c',
  'unit/fisher/mixture.c',
  'unit/hoof/hoof.c',
  'unit/intervals/intervals.c',
  'unit/kernel/kernel.c',
  'unit/linalg/schur.c',
  'unit/linalg/small.c',
  'unit/logcov/logcov.c',
  'unit/logcov/logcov_affine.c',
  'unit/logcov/logcov_flaws.c',
  'unit/model/embedding.c',
  'unit/model/novelty.c',
  'unit/model/old_models.c',
  'unit/model/released_answers.c',
  'unit/motion/camera.c',
  'unit/motion/resample.c',
  'unit/motion/disturbances.c',
  'unit/recognizer/options.c',
  'unit/recognizer/recognizer.c',
  'unit/recognizer/remedies.c',
  'unit/scan/actors.c',
  'unit/scan/scanner.c',
  'unit/scan/spans.c',
  'unit/system/binet_cauchy.c',
  'unit/system/comparison_batches.c',
  'unit/system/comparison_failures.c',
  'unit/system/identification.c',
  'unit/system/identifier.c',
  'unit/system/system.c',
  'unit/system/system_series.c',
  'unit/system/system_uses.c',
  'unit/train/recordings.c',
  'unit/train/choices.c',
  'unit/train/obstacles.c',
  'unit/train/training.c',
  'simd/binet_cauchy.c',
  'simd/codebook.c',
  'simd/cuboids.c',
  'simd/emd.c',
  'simd/fisher.c',
  'simd/hoof.c',
  'simd/kernel.c',
  'simd/leading.c',
  'simd/logcov.c',
  'simd/panel.c',
  'simd/pixels.c',
  'simd/planes.c',
  'simd/sequences.c',
  'simd/strips.c',
]

# These train many models at full size, which is slow under the sanitizers.
lengthy_sources = ['unit/recognizer/remedies.c', 'unit/train/obstacles.c']

foreach file : test_sources
  suite = file.split('/')[0]
  program = executable(suite + '_' + fs.stem(file), file, dependencies: test_dep)
  test(fs.stem(file), program, suite: file in lengthy_sources ? [suite, 'lengthy'] : suite, timeout: 300)
endforeach

# install/embed.sh builds this as a user would. Here it meets the project's warnings.
user_program = executable(
  'install_classify',
  'install/classify.c',
  '../examples/demo/figures.c',
  include_directories: '../examples',
  dependencies: [nlds_dep, libm],
)
test('user_program', user_program, suite: ['examples', 'lengthy'], timeout: 300)

instrumented = get_option('b_sanitize') != 'none' or get_option('b_coverage')
benchmark_sources = [
  'bench/binet_cauchy.c',
  'bench/classify.c',
  'bench/codebook.c',
  'bench/cuboids.c',
  'bench/emd.c',
  'bench/fisher.c',
  'bench/hoof.c',
  'bench/identification.c',
  'bench/kernel.c',
  'bench/logcov.c',
  'bench/recognizer.c',
  'bench/recordings.c',
  'bench/scale.c',
  'bench/threads.c',
]

foreach file : benchmark_sources
  name = fs.stem(file)
  program = executable('bench_' + name, file, dependencies: test_dep, build_by_default: not instrumented)
  settings = {'env': name == 'threads' ? {} : {'OPENBLAS_NUM_THREADS': '1'}, 'timeout': 900}
  if meson.version().version_compare('>= 0.62')
    benchmark(name, program, verbose: true, kwargs: settings)
  else
    benchmark(name, program, kwargs: settings)
  endif
endforeach

# The peer table times some stages that have no public call of their own.
stage_sources = [
  'bench/peers/cuboids.c',
  'bench/peers/recognizer.c',
]
stages = shared_module('stages', stage_sources, dependencies: nlds_private_dep, build_by_default: not instrumented)
alias_target('peer-libraries', libnlds, stages)

# The tests in Python. The first Python that has NumPy, SciPy, POT, scikit-learn and pandas runs the oracles.
python = find_program('python3')
oracle_python = disabler()
find_modules = 'import importlib.util as u; assert all(map(u.find_spec, ["numpy", "scipy", "ot", "sklearn", "pandas"]))'
foreach candidate : [python, find_program('/usr/bin/python3', required: false)]
  if get_option('oracles').allowed() and candidate.found() and run_command(
    candidate, '-c', find_modules, check: false).returncode() == 0
    oracle_python = candidate
    break
  endif
endforeach

if is_disabler(oracle_python)
  if get_option('oracles').enabled()
    error('The oracle suite needs a python3 that has NumPy, SciPy, POT, scikit-learn and pandas.')
  endif
  message('The oracle suite is left out: it is disabled, or no python3 has NumPy, SciPy, POT, scikit-learn and pandas.')
endif

root = meson.project_source_root()
python_settings = {
  'depends': libnlds,
  'env': {
    'NLDS_LIBRARY': libnlds.full_path(),
    'PYTHONDONTWRITEBYTECODE': '1',
    'PYTHONPATH': root / 'examples/python' + ':' + root / 'tests/support',
  },
  'timeout': 300,
}

foreach file : ['docs/layers.py', 'docs/manual.py', 'install/packages.py']
  test(fs.stem(file), python, args: files(file), suite: 'source', kwargs: python_settings)
endforeach

test('configuring', python, args: files('install/configuring.py'), suite: 'source', kwargs: python_settings)

oracle_scripts = [
  'oracle/emd.py',
  'oracle/fisher.py',
  'oracle/frames.py',
  'oracle/identification.py',
  'oracle/logarithms.py',
  'oracle/systems.py',
]

python_scripts = [
  '../examples/python/classify.py',
  '../examples/python/papers.py',
  '../examples/python/sequences.py',
  '../examples/python/clusters.py',
  'python/arrays.py',
  'python/classifiers.py',
  'python/segmenters.py',
  'python/conformance.py',
  'python/frames_given.py',
  'python/layouts.py',
  'python/loader.py',
  'python/standalone.py',
  'python/without_labels.py',
]

# These need the library as users get it: for this processor, and not instrumented.
if get_option('default_library') == 'both' and not instrumented and not meson.is_cross_build()
  libraries = [libnlds, static_nlds]
  test('exports', python, args: [files('abi/exports.py'), libraries], suite: 'abi', kwargs: python_settings)
  foreach file : oracle_scripts
    test(fs.stem(file), oracle_python, args: files(file), suite: 'oracle', kwargs: python_settings)
  endforeach
  foreach file : python_scripts
    test(fs.stem(file), oracle_python, args: files(file), suite: ['oracle', 'python'], kwargs: python_settings)
  endforeach
endif

# These intercept the C library's calls through GNU's linker, and read /proc.
if host_machine.system() == 'linux'
  subdir('faults')
endif
subdir('fuzz')

if is_variable('nlds_video')
  subdir('accuracy')
endif
subdir('video')
