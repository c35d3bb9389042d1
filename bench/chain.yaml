# One chain of six pendulums for a few steps, so that a run's time is all in starting.
model: models/chain.yaml
method: midpoint
step: 0.01
duration: 0.1
values:
  a1_0: 0.3
