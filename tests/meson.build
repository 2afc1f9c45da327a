test_support = static_library(
  'test_support',
  'support/generate.c',
  'support/guarded.c',
  'support/suite.c',
  dependencies: [check, nlds_private_dep.partial_dependency(compile_args: true, includes: true)],
)
test_dep = declare_dependency(
  include_directories: include_directories('.'),
  link_with: test_support,
  dependencies: [check, nlds_private_dep],
)

foreach folder : ['unit', 'simd']
  foreach file : run_command('sh', '-c', 'cd ' + folder + ' && ls *.c', check: false).stdout().split()
    name = file.split('.')[0]
    program = executable(folder + '_' + name, folder / file, dependencies: test_dep)
    test(name, program, suite: folder, timeout: 300)
  endforeach
endforeach

foreach file : run_command('sh', '-c', 'cd bench && ls *.c', check: false).stdout().split()
  name = file.split('.')[0]
  program = executable('bench_' + name, 'bench' / file, dependencies: test_dep, build_by_default: false)
  benchmark(name, program, env: {'OPENBLAS_NUM_THREADS': '1'}, timeout: 900, verbose: true)
endforeach
