model:
  coordinates: [θ]
  parameters: {g: 9.81}
  lagrangian: θ'^2/2 + g*cos(θ)
  observe: {height: -cos(θ)}
  units: {θ: rad}
method: trapezoid
tolerance: 1e-3
duration: 1
values:
  g: {uniform: [9, 10]}
  θ_0: {triangular: [0.1, 0.5, 1]}
samples: 16
sampler: sobol
sensitivity: [θ]
