# OpenCV's pkg-config file names every module, and Debian ships it only with all of them. So it
# serves just to find the folders, and the three modules that are used are linked by name.
opencv = dependency('opencv4', 'opencv5', version: '>= 4.5', method: 'pkg-config', include_type: 'system', required: false)
opencv_folders = []
opencv_headers = dependency('', required: false)
if opencv.found()
  opencv_headers = opencv.partial_dependency(compile_args: true, includes: true)
  opencv_folders = [opencv.get_variable('libdir')]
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
opencv_flags = []
foreach folder : opencv_folders
  opencv_flags += '-L' + folder
endforeach
foreach module : ['video', 'imgproc', 'core']
  opencv_modules += cpp.find_library('opencv_' + module, dirs: opencv_folders, required: wanted)
  opencv_flags += '-lopencv_' + module
endforeach

# These versions are FFmpeg 5.0's.
ffmpeg_modules = []
ffmpeg_flags = []
foreach module, least : {'avformat': '59.16', 'avcodec': '59.18', 'swscale': '6.4', 'avutil': '57.17'}
  ffmpeg_modules += dependency('lib' + module, version: '>= ' + least, include_type: 'system', required: wanted)
  ffmpeg_flags += '-l' + module
endforeach
foreach library : opencv_modules + ffmpeg_modules
  if not library.found()
    subdir_done()
  endif
endforeach

reader_includes = include_directories('include')
reader_dependencies = [nlds_dep, dependency('threads')] + opencv_modules + ffmpeg_modules
reader_settings = {
  'include_directories': [include_directories('..'), reader_includes],
  'dependencies': reader_dependencies,
  'gnu_symbol_visibility': 'inlineshidden',
  'override_options': cpp17,
  'pic': true,
}
# The program links these too.
video_basics = static_library(
  'video_basics',
  '../common/numbered_files.cpp',
  '../common/paths.cpp',
  '../common/wording.cpp',
  kwargs: reader_settings,
)
reader_parts = static_library(
  'reader_parts',
  'calls.cpp',
  'decoder.cpp',
  'demuxer.cpp',
  'flow.cpp',
  'flow_files.cpp',
  'flow_settings.cpp',
  'geometry.cpp',
  'log.cpp',
  'mask.cpp',
  'picture_tags.cpp',
  'pictures.cpp',
  'pipeline.cpp',
  'reading.cpp',
  'scaler.cpp',
  'source.cpp',
  'video.cpp',
  kwargs: reader_settings,
)

reader_objects = [reader_parts.extract_all_objects(recursive: false), video_basics.extract_all_objects(recursive: false)]
if get_option('default_library') != 'shared'
  nlds_video_library = static_library('nlds-video', objects: reader_objects, install: true)
endif
if get_option('default_library') != 'static'
  reader_script = meson.current_source_dir() / 'nlds-video.map'
  nlds_video_library = shared_library(
    'nlds-video',
    link_whole: [reader_parts, video_basics],
    dependencies: reader_dependencies,
    # FFmpeg keeps a pointer to its log's callback, so it must stay loaded.
    link_args: cpp.get_supported_link_arguments('-Wl,--version-script=' + reader_script, '-Wl,-z,nodelete'),
    link_depends: reader_script,
    version: meson.project_version(),
    soversion: 1,
    install: true,
    install_rpath: host_machine.system() == 'darwin' ? '@loader_path' : '$ORIGIN',
  )
endif
install_headers('include/nlds/video.h', 'include/nlds/video.hpp', subdir: 'nlds')

nlds_video_dep = declare_dependency(
  include_directories: reader_includes,
  link_with: nlds_video_library,
  dependencies: is_static ? reader_dependencies : nlds_dep,
)
meson.override_dependency('nlds-video', nlds_video_dep)

# Flags stand in for FFmpeg's pkg-config files, which users who link dynamically need not have.
reader_needs = ['-L' + ffmpeg_modules[0].get_variable('libdir')] + ffmpeg_flags + opencv_flags
reader_needs += cpp.get_define('_LIBCPP_VERSION', prefix: '#include <cstddef>') == '' ? '-lstdc++' : '-lc++'
import('pkgconfig').generate(
  name: 'nlds-video',
  description: 'Video files into the clips and scanners of libnlds',
  requires: 'nlds',
  libraries: ['-L${libdir}', '-lnlds-video'] + (is_static ? reader_needs : []),
  libraries_private: is_static ? [] : reader_needs,
)
configure_file(
  input: 'nldsVideo.cmake.in',
  output: 'nldsVideo.cmake',
  configuration: {'library': fs.name(nlds_video_library.full_path()), 'needs': is_static ? ';'.join(reader_needs) : ''},
  install_dir: get_option('libdir') / 'cmake/nlds',
)
