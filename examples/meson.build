example_sources = run_command('sh', '-c', 'ls *.c', check: false).stdout().split()

example_programs = {}
foreach file : example_sources
  name = fs.stem(file)
  example_programs += {name: executable(name, file, dependencies: [nlds_dep, libm])}
  test(name, example_programs[name], suite: 'examples', timeout: 300)
endforeach

subdir('demo')
foreach client : ['video', 'mpi', 'libsvm']
  if get_option(client).allowed()
    subdir(client)
  endif
endforeach
