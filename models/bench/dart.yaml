# A dart in free flight, driven along its nose. Gusts keep it swinging, so that the loads take as
# many iterations late in a run as early.
body: {motion: free, mass: 2, inertia: [1, 1, 0.1]}
parameters: {gust: 3}
define:
  nose: body(0, 0, 1)
  air: velocity - gust*world(cos(t), sin(t), 0)
potential: 2*9.81*z
loads:
  - force: 5*nose
  - force: -0.02*norm(air)*air
    at: -0.1*nose
  - torque: -0.01*norm(air)*inertia(omega)
