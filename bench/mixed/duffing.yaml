# Duffing's damped oscillator with two wells, from rest in one of them. Drives of 0.2 to 0.65 take it
# through period doubling, chaos and periodic windows.
model:
  coordinates: [x]
  parameters: {drive: 0.3}
  lagrangian: x_dot^2/2 + x^2/2 - x^4/4
  forces:
    x: drive*cos(1.2*t) - 0.3*x_dot
tolerance: 1e-6
duration: 100
values:
  x_0: 1
  drive: {uniform: [0.2, 0.65]}
samples: 2048
