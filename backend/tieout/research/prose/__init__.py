"""Model-written answers. The model phrases, code prints the figures, and the checker has the last word."""
