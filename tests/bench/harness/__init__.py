"""The parts of the speed benchmark, which `speed.py` runs."""
