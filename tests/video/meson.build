if add_languages('cpp', native: false, required: false)
  handles = executable('handles', 'handles.cpp', dependencies: nlds_dep, override_options: cpp17)
  test('handles', handles, suite: 'cpp')
  test('every_handle', find_program('every_handle.sh'), args: meson.project_source_root() / 'include/nlds', suite: 'cpp')
endif

if is_variable('demo')
  test('demo', demo, suite: 'examples', timeout: 300)
endif

if not is_variable('nlds_video')
  subdir_done()
endif
test('opencv', opencv_example, suite: 'examples', timeout: 300)

film = executable('film', 'film.c', dependencies: figures_dep)
video_python = find_program('python3', required: false)
if not video_python.found() or not find_program('ffmpeg', required: false).found()
  subdir_done()
endif
video_environment = {
  'FILM': film.full_path(),
  'NLDS_VIDEO': nlds_video.full_path(),
  'NLDS_ACCURACY': nlds_accuracy.full_path(),
  'PYTHONDONTWRITEBYTECODE': '1',
}
foreach name : ['accuracy', 'awkward', 'caching', 'evaluate', 'evidence', 'folders', 'inputs', 'leaks', 'limits', 'lists', 'models', 'outputs', 'released', 'scanning', 'settings']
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
