mpi = dependency('ompi-c', required: get_option('mpi'), include_type: 'system')
mpirun = find_program('mpirun', required: get_option('mpi'))

if mpi.found() and mpirun.found()
  many_processes = executable('nlds-mpi', 'many_processes.c', dependencies: [nlds_dep, libm, mpi])
  one_process = executable('one_process', 'one_process.c', dependencies: [nlds_dep, libm])
  mpi_train = executable('nlds-mpi-train', 'train.c', link_with: figures, dependencies: [nlds_dep, libm, mpi])
  test(
    'mpi',
    find_program('test.sh'),
    args: [mpirun.full_path(), many_processes, one_process, mpi_train],
    suite: 'examples',
    timeout: 300,
  )
endif
