fault_support = static_library(
  'fault_support',
  'actor_journey.c',
  'feed_journey.c',
  'fault.c',
  'hostility.c',
  'journeys.c',
  'recognizer_journeys.c',
  'sequence_journey.c',
  dependencies: test_dep.partial_dependency(compile_args: true, includes: true),
)

# Each test names the libc calls that the linker is to send to it.
intercepted = {
  'allocation': ['posix_memalign', 'free'],
  'cancelling': [],
  'disk': ['write', 'fsync', 'rename'],
  'host': ['fopen64', 'sched_getaffinity'],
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
endforeach
