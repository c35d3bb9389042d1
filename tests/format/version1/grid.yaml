model: oscillator
step: 0.001
duration: 2
values:
  m: [1, 2]
  x_0: {normal: [1, 0.2]}
table: rows.csv
samples: 12
record: [max(x_dot)]
stop: x < -0.5
save: {every: 1, members: [0, 13, 70]}
