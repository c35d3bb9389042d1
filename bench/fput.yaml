# A chain of N masses with fixed ends, which starts in a short wave. The driver sets N.
model:
  coordinates: ["q[1..N]"]
  parameters: {alpha: 0.25, amplitude: 1}
  define:
    N: 256
    q0: 0
    q[N + 1]: 0
    r[0..N]: q[i + 1] - q[i]
  lagrangian: sum(q[i]'^2/2, i, 1, N) - sum(r[i]^2/2 + alpha*r[i]^3/3, i, 0, N)
  start:
    q[i]: amplitude*sin(floor(N/8)*i*pi/(N + 1))
step: 0.1
duration: 100
values:
  amplitude: {from: 0.1, to: 0.5, count: 64}
