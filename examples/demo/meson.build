figures_dep = declare_dependency(
  include_directories: include_directories('.'),
  sources: files('figures.c'),
  dependencies: [nlds_dep, libm],
)
demo = executable('nlds-demo', 'demo.c', dependencies: figures_dep)
