nlds_accuracy = executable(
  'nlds-accuracy',
  'classifier.cpp',
  'main.cpp',
  'papers.cpp',
  'recognizer.cpp',
  dependencies: video_dep,
  override_options: cpp17,
)
