"""An outcome that is a measured value."""
