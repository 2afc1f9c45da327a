example_programs = {}
foreach file : run_command('sh', '-c', 'ls *.c', check: false).stdout().split()
  name = file.split('.')[0]
  example_programs += {name: executable(name, file, dependencies: [nlds_dep, libm])}
endforeach

subdir('demo')
subdir('video')
subdir('mpi')
subdir('libsvm')
