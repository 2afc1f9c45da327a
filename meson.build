project(
  'nlds',
  'c',
  version: '1.2.0',
  license: 'MIT',
  meson_version: '>= 0.61',
  default_options: ['c_std=c11', 'cpp_std=c++17', 'buildtype=release', 'warning_level=3', 'default_library=both'],
)

cc = meson.get_compiler('c')
fs = import('fs')

# Contraction is off so that a fused multiply-add happens only where the source asks for one.
# Constants are enumerators here, and clang would warn wherever one meets a float.
add_project_arguments(
  '-D_GNU_SOURCE',
  cc.get_supported_arguments(
    '-ffp-contract=off',
    '-fno-math-errno',
    '-Wcast-qual',
    '-Wconversion',
    '-Wformat=2',
    '-Wmissing-prototypes',
    '-Wno-enum-float-conversion',
    '-Wshadow',
    '-Wstrict-prototypes',
    '-Wundef',
    '-Wvla',
    '-Wwrite-strings',
  ),
  language: 'c',
)

# MinGW's own printf is C99's. Its isfinite() and isnan() narrow a double in a branch that never runs.
if host_machine.system() == 'windows'
  add_project_arguments('-D__USE_MINGW_ANSI_STDIO=1', '-Wno-float-conversion', language: 'c')
endif

# Meson forgets the default when C++ joins a build that is already configured.
cpp17 = ['cpp_std=c++17']

subdir('include')
subdir('lib')
subdir('pkgconfig')

if get_option('examples').disable_auto_if(meson.is_subproject()).allowed()
  subdir('examples')
endif

check = dependency('check', required: get_option('tests').disable_auto_if(meson.is_subproject()))
if check.found()
  subdir('tests')
endif
