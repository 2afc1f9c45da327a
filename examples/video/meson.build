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
  'cache.cpp',
  'cache_key.cpp',
  'clip_list.cpp',
  'cuboid_method.cpp',
  'data_url.cpp',
  'dataset.cpp',
  'decoder.cpp',
  'demuxer.cpp',
  'digest.cpp',
  'extraction.cpp',
  'features.cpp',
  'files.cpp',
  'flow.cpp',
  'flow_files.cpp',
  'flow_settings.cpp',
  'folders.cpp',
  'folds.cpp',
  'fused_method.cpp',
  'histogram_methods.cpp',
  'interruption.cpp',
  'labels.cpp',
  'mask.cpp',
  'methods.cpp',
  'pictures.cpp',
  'player.cpp',
  'scaler.cpp',
  'source.cpp',
  'sparse_flow.cpp',
  'text.cpp',
  'verdict.cpp',
  'walk.cpp',
  'work.cpp',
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
  'command_line.cpp',
  'drawing.cpp',
  'encoder.cpp',
  'evaluate.cpp',
  'info.cpp',
  'json_report.cpp',
  'main.cpp',
  'model.cpp',
  'predict.cpp',
  'recognizer_flags.cpp',
  'report.cpp',
  'scan.cpp',
  'scan_lines.cpp',
  'settings_flags.cpp',
  'train.cpp',
  dependencies: video_dep,
  override_options: cpp17,
  install: true,
  install_rpath: get_option('prefix') / get_option('libdir'),
)
opencv_example = executable('opencv', 'opencv.cpp', dependencies: [figures_dep] + opencv_modules, override_options: cpp17)
