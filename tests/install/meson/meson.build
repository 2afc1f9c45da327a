project('classify', 'c')

libm = meson.get_compiler('c').find_library('m')
nlds = dependency('nlds', version: '>= 1.0', default_options: ['default_library=static'])
executable('classify', 'classify.c', 'demo/figures.c', dependencies: [nlds, libm])
