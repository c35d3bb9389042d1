# Fermi, Pasta, Ulam and Tsingou's chain of 32 masses, with fixed ends and slightly nonlinear springs.
#
#   teetotum run examples/fput.yaml -o fput.nc
#   teetotum plot fput.nc --y 'E[1..4]'
#
# All the energy starts in the first mode. It passes to the next few, but is not shared among them
# all: E1 falls to 9% of its start near t = 6866, and 98% is back near t = 10130.
model:
  name: FPUT chain
  coordinates: ["q[1..32]"]
  parameters: {alpha: 0.25}
  define:
    q0: 0
    q33: 0
    r[0..32]: q[i + 1] - q[i]
    # Each mode's amplitude, its rate and its frequency.
    a[k = 1..4]: sum(q[i]*sin(i*k*pi/33), i, 1, 32)
    b[k = 1..4]: sum(q[i]'*sin(i*k*pi/33), i, 1, 32)
    w[k = 1..4]: 2*sin(k*pi/66)
  lagrangian: sum(q[i]'^2/2, i, 1, 32) - sum(r[i]^2/2 + alpha*r[i]^3/3, i, 0, 32)
  observe:
    E[k = 1..4]: (b[k]^2 + w[k]^2*a[k]^2)/33
  start:
    q[i]: sin(i*pi/33)
method: split8
step: 0.25
duration: 11000
save: {every: 20}
