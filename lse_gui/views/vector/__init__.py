"""The plots for several observations."""
