# The simplest walking model (Garcia, Chatterjee, Ruina and Coleman, 1998): two stiff legs on a
# slope. As the slope steepens, its gait doubles its period on the way to chaos. theta is the angle
# of the leg that stands, and phi is the angle between the legs.
#
#   teetotum run examples/walker.yaml -o walker.nc
#   teetotum plot walker.nc
model:
  name: simplest walker
  parameters: {slope: 0.009}
  states:
    theta: {start: 0.2003109, rate: omega}
    omega: {start: -0.1998325, rate: sin(theta - gamma)}
    phi: {start: 0.4006218, rate: swing}
    swing:
      start: -0.015823
      rate: sin(theta - gamma) + (omega^2 - cos(theta - gamma))*sin(phi)
  units: {slope: rad, theta: rad, phi: rad, omega: rad/s, swing: rad/s}
  define:
    # The slope is raised slowly, because the gait is stable only close to itself.
    gamma: 0.009 + (slope - 0.009)*min(t/400, 1)
  events:
    strike:
      # The second part passes over the foot's scuffing in mid-stride.
      when: phi > 2*theta and theta < -0.05
      set:
        theta: -theta
        omega: omega*cos(2*theta)
        phi: -2*theta
        swing: omega*cos(2*theta)*(1 - cos(2*theta))
    settled: {when: strike_count > 300 and theta > 0.05, save: 100}
    fall: {when: abs(theta) > 1, stop: true}
values:
  slope: {from: 0.014, to: 0.019, count: 1000}
duration: 1700
method: gauss6
step: 0.2
