model: flight
step: 0.005
duration: 60
values:
  wind_x: [-2, 0, 3]
record: [max(z), mean(vx)]
stop: z < 0
