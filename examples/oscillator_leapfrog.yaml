# Leapfrog on the harmonic oscillator, over 159 periods.
#
#   teetotum run examples/oscillator_leapfrog.yaml
#   teetotum converge examples/oscillator_leapfrog.yaml
#
# The exact motion is x = cos(t). Leapfrog's frequency is too high by h^2/24, so the error in the
# state grows in proportion to time, to 0.004 here. Yet energy_error stays at h^2/8 = 1.25e-5 however
# long the run: try --set duration=1e5.
model: oscillator
method: leapfrog
step: 0.01
duration: 1000
