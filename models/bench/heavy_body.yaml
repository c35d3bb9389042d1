# A body on a pivot, with three different moments and its weight on its z axis.
body: {motion: pivot, inertia: [0.6, 0.8, 1]}
parameters: {weight_arm: 1.962}
potential: weight_arm*dot(world(0, 0, 1), body(0, 0, 1))
