opencv = dependency('opencv4', version: '>= 4.5', include_type: 'system', required: get_option('video'))
if not opencv.found() or not add_languages('cpp', native: false, required: get_option('video'))
  subdir_done()
endif
cpp = meson.get_compiler('cpp')

# opencv4.pc names every module, and loading them all would slow each start.
opencv_modules = [opencv.partial_dependency(compile_args: true, includes: true)]
foreach module : ['core', 'imgcodecs', 'imgproc', 'video', 'videoio']
  opencv_modules += cpp.find_library('opencv_' + module, dirs: opencv.get_variable('libdir'))
endforeach

# Under a sanitizer, GCC warns falsely inside <regex>.
regex_flags = get_option('b_sanitize') == 'none' ? [] : cpp.get_supported_arguments('-Wno-maybe-uninitialized')

video_dependencies = [nlds_dep, dependency('threads')]
video_parts = static_library(
  'video_parts',
  'dataset.cpp',
  'files.cpp',
  'methods.cpp',
  'player.cpp',
  'text.cpp',
  'work.cpp',
  cpp_args: regex_flags,
  dependencies: video_dependencies + opencv_modules,
  override_options: cpp17,
)
video_dep = declare_dependency(
  include_directories: include_directories('.'),
  link_with: video_parts,
  dependencies: video_dependencies,
)
nlds_video = executable(
  'nlds-video',
  'main.cpp',
  'options.cpp',
  'report.cpp',
  dependencies: video_dep,
  override_options: cpp17,
  install: true,
  install_rpath: get_option('prefix') / get_option('libdir'),
)
opencv_example = executable('opencv', 'opencv.cpp', dependencies: [figures_dep] + opencv_modules, override_options: cpp17)
