model:
  coordinates: [a, b]
  parameters: {g: 9.81}
  forces: {b: 0.1*sin(t) - 0.01*b_dot}
  lagrangian: a_dot^2 + b_dot^2/2 + a_dot*b_dot*cos(a - b) + 2*g*cos(a) + g*cos(b)
step: 0.002
duration: 10
values:
  a_0: [0.5, 1, 2]
record: {reach: max(sin(a) + sin(b)), swing: std(b - a_0)}
stop: abs(b) > pi
