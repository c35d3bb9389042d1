# A pressure relief valve that strikes its seat (arXiv:2011.01740). A member ends after 2048 + 64
# impacts and turning points, or at the duration if it has come to rest.
model:
  parameters: {flow: 1}
  states:
    lift: {start: 0.2, rate: speed}
    speed: {start: 0, rate: -1.25*speed - (lift + 10) + pressure}
    pressure: {start: 0, rate: 20*(flow - lift*sqrt(pressure))}
  events:
    impact: {when: lift < 0, set: {speed: -0.8*speed}}
    turn: {when: speed <= 0, keep: [lift]}
step: {local_tolerance: 1e-10}
duration: 4000
stop: impact_count + turn_count >= 2048 + 64
values:
  flow: {from: 0.2, to: 10, count: 1024}
