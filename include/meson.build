public_includes = include_directories('.')
install_subdir('nlds', install_dir: get_option('includedir'))
