# The built-in models, in the order of `teetotum models`. cmake/Models.cmake explains the arguments.

# Given a tolerance, the pilot may try any of the top's methods. Every estimate of the error
# runs rk8.
teetotum_model(top lagrangian
               USUAL midpoint trapezoid gauss4 gauss6 gauss8 split2 split4 split6 split8 rk8)
teetotum_model(oscillator lagrangian USUAL midpoint rk8)
teetotum_model(rigid_body body USUAL lie2 rk8)
teetotum_model(flight body USUAL lie2 rk8)

teetotum_model(swing lagrangian BENCHMARK trapezoid rk8)
teetotum_model(heavy_body body BENCHMARK lie2 split6)
teetotum_model(dart body BENCHMARK lie2)

teetotum_definitions(wgs84)
teetotum_definitions(us1976)
teetotum_definitions(rocket)
