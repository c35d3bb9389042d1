# The pilot chose its plan, and only a sample of its members was checked.
model: top
tolerance: 1e-5
duration: 2000
values:
  l: [1, 2, 3]
