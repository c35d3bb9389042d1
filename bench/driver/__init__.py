"""Runs the benchmarks. Each is a module with a `run(session)`, listed in __main__.py."""
