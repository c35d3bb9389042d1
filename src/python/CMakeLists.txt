# What a wheel holds beside the Python files. pyproject.toml asks for this component alone, and
# `cmake --install` leaves it out. A wheel can hold no links, so the library has only its soname.
install(FILES $<TARGET_FILE:teetotum> RENAME libteetotum.so.0 DESTINATION teetotum/lib
        COMPONENT wheel EXCLUDE_FROM_ALL)
install(TARGETS teetotum_cli DESTINATION teetotum/bin COMPONENT wheel EXCLUDE_FROM_ALL)
