libsvm = cc.find_library('svm', has_headers: 'libsvm/svm.h', required: get_option('libsvm'))

if libsvm.found()
  svm_example = executable(
    'nlds-svm',
    'svm.c',
    '../demo/figures.c',
    dependencies: [nlds_dep, libm, libsvm],
  )
  test('libsvm', svm_example, suite: 'examples', timeout: 300)
endif
