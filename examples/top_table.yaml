# A row of a spreadsheet for each top. The labels are carried into the results.
#
#   teetotum run examples/top_table.yaml -o -
model: top
method: midpoint
step: 0.01
duration: 14
values: {I1: 0.8, I3: 1, m: 1, g: 9.81, l: 0.2}
table: top_table.csv
record: [min(theta), max(theta), min(phi_dot), max(phi_dot)]
