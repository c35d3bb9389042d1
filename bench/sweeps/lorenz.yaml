# Lorenz's system below the onset of chaos, as Nagy, Plavecz and Hegedűs sweep it (arXiv:2011.01740).
model:
  parameters: {rho: 21}
  states:
    x: {start: 10, rate: 10*(y - x)}
    y: {start: 10, rate: x*(rho - z) - y}
    z: {start: 10, rate: x*y - 8/3*z}
step: {local_tolerance: 1e-10}
duration: 10
values:
  rho: {from: 0, to: 21, count: 1024}
