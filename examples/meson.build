example_sources = [
  'actors.c',
  'bouts.c',
  'classify.c',
  'codebook.c',
  'compare_systems.c',
  'cuboids.c',
  'emd.c',
  'fisher.c',
  'forecast.c',
  'histograms.c',
  'identify.c',
  'logarithm.c',
  'point_sets.c',
  'progress.c',
  'recognize.c',
  'scan.c',
]

figures = static_library('figures', 'demo/figures.c', dependencies: [nlds_dep, libm])

example_programs = {}
foreach file : example_sources
  name = fs.stem(file)
  example_programs += {name: executable(name, file, link_with: figures, dependencies: [nlds_dep, libm])}
  test(name, example_programs[name], suite: 'examples', timeout: 300)
endforeach

# Meson sets MESON_EXE_WRAPPER to the emulator in a cross build, but does not tell it where a DLL is.
says_wave = ['-c', 'test "$($MESON_EXE_WRAPPER "$0")" = wave', example_programs['recognize']]
if host_machine.system() != 'windows'
  test('the README\'s program names the action', find_program('sh'), args: says_wave, suite: ['examples', 'lengthy'])
endif

subdir('demo')
foreach client : ['video', 'mpi', 'libsvm']
  if get_option(client).allowed()
    subdir(client)
  endif
endforeach
