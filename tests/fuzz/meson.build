foreach name : ['crafted', 'stored']
  test(name, executable(name, name + '.c', 'loader.c', dependencies: test_dep), suite: 'faults', timeout: 300)
endforeach

# run.sh builds this one, with clang.
executable(
  'fuzzer',
  'target.c',
  'loader.c',
  dependencies: test_dep,
  link_args: '-fsanitize=fuzzer',
  build_by_default: false,
)
if is_variable('video_dep')
  executable(
    'reader-fuzzer',
    'readers.cpp',
    dependencies: video_dep,
    link_with: reader_parts,
    link_args: '-fsanitize=fuzzer',
    override_options: cpp17,
    build_by_default: false,
  )
endif
