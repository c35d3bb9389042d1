# A gas bubble in water, driven by ultrasound, by the Keller-Miksis equation (arXiv:2011.01740). The
# radius r is in units of that at rest, and the time is in periods of the drive.
model:
  parameters:
    f: 20e3
    rest: 10e-6
    density: 997.0639504998557
    sound: 1497.251785455527
    viscosity: 8.902125058209557e-4
    tension: 0.071977583160056
    ambient: 1e5 - 3166.775638952003
    drive: 1.5e5
  define:
    mach: f*rest/sound
    per_pressure: 1/(density*(f*rest)^2)
    gas: (ambient + 2*tension/rest)*r^(-3*1.4)
    pressure: gas*(1 + (1 - 3*1.4)*mach*v) - (ambient + drive*sin(2*pi*t))*(1 + mach*v)
      - (2*tension/rest + 4*viscosity*f*v)/r - 2*pi*drive*mach*r*cos(2*pi*t)
  states:
    r: {start: 1, rate: v}
    v:
      start: 0
      rate: (per_pressure*pressure - (3 - mach*v)*v^2/2)/((1 - mach*v)*r
        + 4*viscosity*f*per_pressure*mach)
step: {local_tolerance: 1e-10}
duration: 1088
values:
  f: {from: 20e3, to: 1e6, count: 1024, spacing: log}
record:
  largest: max(if(t > 1024, r, 0))
