/* Written by src/model/print_tree.c, from the model file of this name. */
NODE(3, "", "", 1, 0),
NODE(2, "coordinates", "", 2, 3),
NODE(1, "", "angle", 0, 0),
NODE(3, "parameters", "", 4, 5),
NODE(1, "g", "9.81", 0, 0),
NODE(1, "lagrangian", "angle_dot^2/2 + g*cos(angle)", 0, 0),
