import('pkgconfig').generate(
  libnlds,
  name: 'nlds',
  description: 'Action recognition with nonlinear dynamical systems and cuboid covariances',
)
