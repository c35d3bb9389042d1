pkg_check_modules(NETCDF REQUIRED IMPORTED_TARGET netcdf)
pkg_check_modules(HDF5 REQUIRED IMPORTED_TARGET hdf5)

teetotum_part(output
  SOURCES accuracy.c arrays.c chunk.c csv_rows.c csv_writer.c dataset.c grid.c metadata.c
          netcdf_writer.c staged.c stored.c summary.c summary_text.c writer.c
  USES tt_study PkgConfig::NETCDF PkgConfig::HDF5)
