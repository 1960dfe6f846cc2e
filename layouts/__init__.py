"""Pages and their parts: data in, components out, no I/O."""
