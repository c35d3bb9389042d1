"""heyoka's Taylor integrator as a peer. Each system is a module, run with `python -m`."""
