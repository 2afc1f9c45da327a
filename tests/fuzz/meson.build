fixtures = '-DFIXTURE_FOLDER="' + root / 'tests/fixtures"'
stored = executable('stored', 'stored.c', 'loader.c', c_args: fixtures, dependencies: test_dep)
test('stored', stored, suite: 'faults', timeout: 300)

# run.sh builds this one, with clang.
executable(
  'fuzzer',
  'target.c',
  'loader.c',
  dependencies: test_dep,
  link_args: '-fsanitize=fuzzer',
  build_by_default: false,
)
