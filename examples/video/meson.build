wanted = get_option('video')
if not add_languages('cpp', native: false, required: wanted)
  subdir_done()
endif
cpp = meson.get_compiler('cpp')

subdir('reader')
if not is_variable('nlds_video_dep')
  subdir_done()
endif
name_action = executable('name_action', 'name_action.c', dependencies: nlds_video_dep)
opencv_example = executable('opencv', 'opencv.cpp', dependencies: [figures_dep, nlds_video_dep] + opencv_modules, override_options: cpp17)

# The program nlds-video needs more than the library does.
video_libraries = [
  dependency('libutf8proc', include_type: 'system', required: wanted),
  dependency('CLI11', version: '>= 2.1', include_type: 'system', required: wanted),
  dependency('nlohmann_json', version: '>= 3.9', include_type: 'system', required: wanted),
  cpp.find_library('csv', has_headers: 'csv.h', required: wanted),
]
foreach library : video_libraries
  if not library.found()
    subdir_done()
  endif
endforeach

# Under a sanitizer, GCC warns falsely inside <regex>.
regex_flags = get_option('b_sanitize') == 'none' ? [] : cpp.get_supported_arguments('-Wno-maybe-uninitialized')

video_dependencies = [nlds_video_dep, cpp.find_library('dl', required: false)] + reader_dependencies + video_libraries
video_parts = static_library(
  'video_parts',
  'cache/cache.cpp',
  'cache/cache_key.cpp',
  'cache/digest.cpp',
  'cache/features.cpp',
  'cache/shelf.cpp',
  'common/files.cpp',
  'common/text.cpp',
  'dataset/annotations.cpp',
  'dataset/clip_list.cpp',
  'dataset/columns.cpp',
  'dataset/dataset.cpp',
  'dataset/folders.cpp',
  'dataset/folds.cpp',
  'dataset/labels.cpp',
  'dataset/leaks.cpp',
  'dataset/recordings.cpp',
  'dataset/rows.cpp',
  'dataset/work.cpp',
  'footage/playback.cpp',
  'footage/source.cpp',
  'methods/cuboid_method.cpp',
  'methods/extraction.cpp',
  'methods/fused_method.cpp',
  'methods/histogram_methods.cpp',
  'methods/methods.cpp',
  'methods/segmenting.cpp',
  'methods/verdict.cpp',
  'output/data_url.cpp',
  cpp_args: regex_flags,
  dependencies: video_dependencies,
  override_options: cpp17,
)
video_dep = declare_dependency(
  include_directories: include_directories('.'),
  link_with: [video_parts, video_basics],
  dependencies: video_dependencies,
)
nlds_video = executable(
  'nlds-video',
  'commands/command_line.cpp',
  'commands/embed.cpp',
  'commands/evaluate.cpp',
  'commands/info.cpp',
  'commands/interruption.cpp',
  'commands/main.cpp',
  'commands/model.cpp',
  'commands/predict.cpp',
  'commands/recognizer_flags.cpp',
  'commands/recordings.cpp',
  'commands/scan.cpp',
  'commands/settings_flags.cpp',
  'commands/train.cpp',
  'commands/unlabelled.cpp',
  'output/drawing.cpp',
  'output/encoder.cpp',
  'output/json_report.cpp',
  'output/page.cpp',
  'output/recordings_report.cpp',
  'output/report.cpp',
  'output/scan_lines.cpp',
  'output/timeline.cpp',
  'output/trace.cpp',
  'output/vectors.cpp',
  dependencies: video_dep,
  override_options: cpp17,
  install: true,
  install_rpath: get_option('prefix') / get_option('libdir'),
)
