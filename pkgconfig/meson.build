is_static = get_option('default_library') == 'static'
linear_algebra_names = []
pkg_config_folders = []
foreach each : linear_algebra
  linear_algebra_names += each.name()
  pkg_config_folders += each.get_variable(pkgconfig: 'pcfiledir', default_value: '')
endforeach

# Under Requires.private, the BLAS's pkg-config file would be needed even to link dynamically, and
# it may lie where users do not search. So its flags for static linking are copied.
static_needs = []
if get_option('default_library') == 'both'
  static_needs = library_dependencies
  pkg_config = find_program('pkg-config', 'pkgconf', required: false)
  if pkg_config.found() and '' not in pkg_config_folders
    flags = run_command(
      pkg_config,
      ['--static', '--libs', linear_algebra_names],
      env: {'PKG_CONFIG_PATH': pkg_config_folders + get_option('pkg_config_path')},
      check: false,
    )
    if flags.returncode() == 0
      static_needs = [flags.stdout().strip(), libm, dependency('threads')]
    endif
  endif
endif
import('pkgconfig').generate(
  libnlds,
  name: 'nlds',
  description: 'Action recognition with nonlinear dynamical systems and cuboid covariances',
  libraries_private: static_needs,
)

# Written from templates, since Meson's own module for this needs CMake to be installed.
is_dll = host_machine.system() == 'windows' and not is_static
cmake_values = {
  'version': meson.project_version(),
  'major': meson.project_version().split('.')[0],
  'libdir': get_option('prefix') / get_option('libdir'),
  'includedir': get_option('prefix') / get_option('includedir'),
  'linkage': is_static ? 'STATIC' : 'SHARED',
  'library': get_option('prefix') / get_option(is_dll ? 'bindir' : 'libdir') / fs.name(libnlds.full_path()),
  'linear_algebra': ' '.join(linear_algebra_names),
}
foreach name : ['nldsConfig.cmake', 'nldsConfigVersion.cmake']
  configure_file(
    input: name + '.in',
    output: name,
    configuration: cmake_values,
    install_dir: get_option('libdir') / 'cmake/nlds',
  )
endforeach
