wanted = get_option('video')
if not add_languages('cpp', native: false, required: wanted)
  subdir_done()
endif
cpp = meson.get_compiler('cpp')

# OpenCV's pkg-config file names every module, and Debian ships it only with all of them. So it
# serves just to find the folders, and the three modules that are used are linked by name.
opencv = dependency('opencv4', 'opencv5', version: '>= 4.5', method: 'pkg-config', include_type: 'system', required: false)
opencv_folders = []
opencv_headers = dependency('', required: false)
if opencv.found()
  opencv_headers = opencv.partial_dependency(compile_args: true, includes: true)
  opencv_folders = opencv.get_variable('libdir')
else
  foreach folder : ['/usr/include/opencv4', '/usr/include/opencv5']
    if fs.is_dir(folder) and not meson.is_cross_build()
      opencv_headers = declare_dependency(compile_args: '-isystem' + folder)
    endif
  endforeach
endif
if not cpp.has_header('opencv2/video/tracking.hpp', dependencies: opencv_headers, required: wanted)
  subdir_done()
endif
opencv_modules = [opencv_headers]
foreach module : ['core', 'imgproc', 'video']
  opencv_modules += cpp.find_library('opencv_' + module, dirs: opencv_folders, required: wanted)
endforeach

video_libraries = opencv_modules + [
  dependency('libavformat', version: '>= 58.76', include_type: 'system', required: wanted),
  dependency('libavcodec', include_type: 'system', required: wanted),
  dependency('libavutil', include_type: 'system', required: wanted),
  dependency('libswscale', include_type: 'system', required: wanted),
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

video_dependencies = [nlds_dep, dependency('threads')] + video_libraries
video_parts = static_library(
  'video_parts',
  'cache/cache.cpp',
  'cache/cache_key.cpp',
  'cache/digest.cpp',
  'cache/features.cpp',
  'common/files.cpp',
  'common/paths.cpp',
  'common/text.cpp',
  'common/wording.cpp',
  'dataset/annotations.cpp',
  'dataset/clip_list.cpp',
  'dataset/columns.cpp',
  'dataset/dataset.cpp',
  'dataset/folders.cpp',
  'dataset/folds.cpp',
  'dataset/labels.cpp',
  'dataset/leaks.cpp',
  'dataset/rows.cpp',
  'dataset/work.cpp',
  'methods/cuboid_method.cpp',
  'methods/extraction.cpp',
  'methods/fused_method.cpp',
  'methods/histogram_methods.cpp',
  'methods/methods.cpp',
  'methods/verdict.cpp',
  'output/data_url.cpp',
  'reader/decoder.cpp',
  'reader/demuxer.cpp',
  'reader/flow.cpp',
  'reader/flow_files.cpp',
  'reader/flow_settings.cpp',
  'reader/interruption.cpp',
  'reader/mask.cpp',
  'reader/pictures.cpp',
  'reader/player.cpp',
  'reader/scaler.cpp',
  'reader/source.cpp',
  'reader/sparse_flow.cpp',
  'reader/walk.cpp',
  cpp_args: regex_flags,
  dependencies: video_dependencies,
  override_options: cpp17,
)
video_dep = declare_dependency(
  include_directories: include_directories('.'),
  link_with: video_parts,
  dependencies: video_dependencies,
)
nlds_video = executable(
  'nlds-video',
  'commands/command_line.cpp',
  'commands/evaluate.cpp',
  'commands/info.cpp',
  'commands/main.cpp',
  'commands/model.cpp',
  'commands/predict.cpp',
  'commands/recognizer_flags.cpp',
  'commands/scan.cpp',
  'commands/settings_flags.cpp',
  'commands/train.cpp',
  'output/drawing.cpp',
  'output/encoder.cpp',
  'output/json_report.cpp',
  'output/page.cpp',
  'output/report.cpp',
  'output/scan_lines.cpp',
  dependencies: video_dep,
  override_options: cpp17,
  install: true,
  install_rpath: get_option('prefix') / get_option('libdir'),
)
opencv_example = executable('opencv', 'opencv.cpp', dependencies: [figures_dep] + opencv_modules, override_options: cpp17)
