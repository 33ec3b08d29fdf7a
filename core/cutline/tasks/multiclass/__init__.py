"""An outcome that is one of several classes."""
