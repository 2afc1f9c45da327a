if add_languages('cpp', native: false, required: false)
  handles = executable('handles', 'handles.cpp', dependencies: nlds_dep, override_options: cpp17)
  test('handles', handles, suite: 'cpp')
  test('every_handle', find_program('every_handle.sh'), args: meson.project_source_root() / 'include/nlds', suite: 'cpp')
endif

if is_variable('demo')
  test('demo', demo, suite: ['examples', 'lengthy'], timeout: 300)
endif

if not is_variable('nlds_video_dep')
  subdir_done()
endif
test('opencv', opencv_example, suite: 'examples', timeout: 300)
video_library_test = executable(
  'library',
  'library.cpp',
  cpp_args: '-DFIXTURE_FOLDER="' + root / 'tests/formats"',
  dependencies: [check, figures_dep, nlds_video_dep] + reader_dependencies,
  override_options: cpp17,
)
test('library', video_library_test, suite: 'video', timeout: 300)

if not is_variable('nlds_video')
  subdir_done()
endif

film = executable('film', 'film.c', dependencies: figures_dep)
video_python = find_program('python3', required: false)
if not video_python.found() or not find_program('ffmpeg', required: false).found()
  subdir_done()
endif
video_environment = {
  'FILM': film.full_path(),
  'NLDS_VIDEO': nlds_video.full_path(),
  'NLDS_ACCURACY': nlds_accuracy.full_path(),
  'AVCODEC_VERSION': ffmpeg_modules[1].version(),
  'PYTHONDONTWRITEBYTECODE': '1',
}
foreach name : ['accuracy', 'awkward', 'caching', 'evaluate', 'evidence', 'folders', 'footage', 'inputs', 'leaks', 'limits', 'lists', 'models', 'outputs', 'recordings', 'released', 'scanning', 'settings', 'spans', 'unlabelled']
  test(
    name,
    video_python,
    args: files(name + '.py'),
    env: video_environment,
    depends: [film, nlds_video, nlds_accuracy],
    suite: 'video',
    timeout: 300,
  )
endforeach

# As users get it: for this processor, and not instrumented.
if get_option('default_library') == 'both' and not instrumented and not meson.is_cross_build()
  test(
    'installed',
    video_python,
    args: [files('installed.py'), meson.project_build_root(), get_option('prefix'), get_option('libdir')],
    env: video_environment + {'PYTHONPATH': root / 'tests/support'},
    depends: [film, nlds_video],
    suite: 'video',
    timeout: 300,
  )
  test(
    'python_package',
    oracle_python,
    args: files('python_package.py'),
    env: video_environment + python_settings['env'],
    depends: [film, nlds_video],
    suite: ['video', 'python'],
    timeout: 300,
  )
endif
