import('pkgconfig').generate(
  libnlds,
  name: 'nlds',
  description: 'Action recognition with nonlinear dynamical systems and cuboid covariances',
)

# Written from templates, since Meson's own module for this needs CMake to be installed.
is_static = get_option('default_library') == 'static'
linear_algebra_names = []
foreach each : linear_algebra
  linear_algebra_names += each.name()
endforeach
cmake_values = {
  'version': meson.project_version(),
  'major': meson.project_version().split('.')[0],
  'libdir': get_option('prefix') / get_option('libdir'),
  'includedir': get_option('prefix') / get_option('includedir'),
  'linkage': is_static ? 'STATIC' : 'SHARED',
  'library': fs.name(shared_nlds.full_path()),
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
