fault_support = static_library(
  'fault_support',
  'actor_journey.c',
  'feed_journey.c',
  'fault.c',
  'hostility.c',
  'journeys.c',
  'recognizer_journeys.c',
  'recording_journey.c',
  'sequence_journey.c',
  'unlabelled_journey.c',
  dependencies: test_dep.partial_dependency(compile_args: true, includes: true),
)

is_glibc = cc.has_header_symbol('stdio.h', '__GLIBC__')
# Debian keeps its builds of OpenBLAS side by side.
openmp_blas = linear_algebra[0].get_variable(pkgconfig: 'libdir', default_value: '') / '../openblas-openmp'

# Each test names the libc calls that the linker is to send to it.
intercepted = {
  'allocation': ['posix_memalign', 'free'],
  'cancelling': [],
  'disk': ['write', 'fsync', 'rename'],
  'host': [is_glibc ? 'fopen64' : 'fopen', 'sched_getaffinity'],
  'hostile_actors': [],
  'hostile_matrices': [],
  'hostile_mixtures': [],
  'hostile_video': [],
  'threads': ['pthread_create'],
}
foreach name, calls : intercepted
  wraps = []
  foreach call : calls
    wraps += '-Wl,--wrap=' + call
  endforeach
  program = executable(name, name + '.c', dependencies: test_dep, link_with: fault_support, link_args: wraps)
  test(name, program, suite: 'faults', timeout: 300)
  if name == 'host' and fs.is_dir(openmp_blas) and not meson.is_cross_build() and not instrumented
    environment = {'LD_LIBRARY_PATH': openmp_blas, 'OMP_NUM_THREADS': '2', 'OMP_WAIT_POLICY': 'passive'}
    test('host_with_openmp', program, env: environment, suite: 'faults', timeout: 300)
  endif
endforeach
