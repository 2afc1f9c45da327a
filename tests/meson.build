test_support = static_library(
  'test_support',
  '../examples/demo/figures.c',
  'support/generate.c',
  'support/guarded.c',
  'support/suite.c',
  dependencies: [check, nlds_private_dep.partial_dependency(compile_args: true, includes: true)],
)
test_dep = declare_dependency(
  include_directories: include_directories('.', '../examples/demo'),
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

# The peer table times some stages that have no public call of their own.
stages = shared_module(
  'stages',
  run_command('sh', '-c', 'ls bench/peers/*.c', check: false).stdout().split(),
  dependencies: nlds_private_dep,
  build_by_default: false,
)
alias_target('peer-libraries', shared_nlds, stages)

# Python cannot load a library that was built for a sanitizer or for another processor.
python = disabler()
if get_option('b_sanitize') == 'none' and not meson.is_cross_build() and is_shared
  has_modules = 'import importlib.util as u; assert all(map(u.find_spec, ["numpy", "scipy", "ot"]))'
  foreach name : ['python3', '/usr/bin/python3']
    candidate = find_program(name, required: false)
    if candidate.found() and run_command(candidate, '-c', has_modules, check: false).returncode() == 0
      python = candidate
      break
    endif
  endforeach
endif
python_environment = {
  'NLDS_INCLUDE': meson.project_source_root() / 'include',
  'NLDS_LIBRARY': shared_nlds.full_path(),
  'PYTHONPATH': meson.project_source_root() / 'examples' / 'python',
  'PYTHONDONTWRITEBYTECODE': '1',
}

foreach file : run_command('sh', '-c', 'cd oracle && ls *.py', check: false).stdout().split()
  name = file.split('.')[0]
  test(name, python, args: files('oracle' / file), env: python_environment, depends: shared_nlds, suite: 'oracle', timeout: 300)
endforeach
