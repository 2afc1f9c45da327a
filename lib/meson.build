# Debian ships LAPACKE apart from OpenBLAS; conda-forge and Homebrew have it inside.
linear_algebra = [dependency(get_option('blas'), include_type: 'system')]
if not cc.has_function('LAPACKE_dsyevd_work', dependencies: linear_algebra)
  linear_algebra += dependency('lapacke', include_type: 'system')
endif
libm = cc.find_library('m', required: false)
library_dependencies = [linear_algebra, libm, dependency('threads')]
private_includes = include_directories('.')

sources = files(run_command('sh', '-c', 'ls */*.c | grep -v _simd.c', check: false).stdout().split())

# Each of these is compiled once for each level; core/dispatch.h picks one at run time.
simd_sources = files(run_command('sh', '-c', 'ls */*_simd.c 2>/dev/null', check: false).stdout().split())

simd_levels = {
  'scalar': ['-DNLDS_VECTOR_BYTES=0', '-fno-tree-vectorize', '-fno-tree-slp-vectorize'],
  'portable': ['-DNLDS_VECTOR_BYTES=16'],
}
if host_machine.cpu_family() == 'x86_64'
  avx2_flags = ['-mavx2', '-mfma']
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

version_script = meson.current_source_dir() / 'nlds.map'
libnlds = library(
  'nlds',
  link_whole: parts,
  dependencies: library_dependencies,
  link_args: cc.get_supported_link_arguments('-Wl,--version-script=' + version_script),
  link_depends: version_script,
  version: meson.project_version(),
  soversion: 1,
  install: true,
)

shared_nlds = get_option('default_library') == 'both' ? libnlds.get_shared_lib() : libnlds

nlds_dep = declare_dependency(include_directories: public_includes, link_with: libnlds)
meson.override_dependency('nlds', nlds_dep)

# Tests link the objects themselves, to reach private functions and to intercept libc calls.
nlds_private_dep = declare_dependency(
  include_directories: [public_includes, private_includes],
  link_whole: parts,
  dependencies: library_dependencies,
)
