# A Poincaré section of the Hénon-Heiles system at the energy 1/8, where islands of regular motion
# lie in a chaotic sea. Each member starts on the section x = 0, and its next 500 crossings are saved.
#
#   teetotum run examples/henon_heiles_section.yaml -o section.nc
#   teetotum plot section.nc
model:
  name: Hénon-Heiles
  coordinates: [x, y]
  lagrangian: (x'^2 + y'^2)/2 - (x^2 + y^2)/2 - x^2*y + y^3/3
table: henon_heiles_section.csv
events:
  # With >= the condition holds at the start, which therefore does not count as a crossing.
  section: {when: x >= 0, save: 500}
stop: section_count >= 500
duration: 4000
method: gauss8
step: 0.25
