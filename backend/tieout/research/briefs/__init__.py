"""The company brief: its outline, its sections' write-ups, and the run that checkpoints and publishes them."""
