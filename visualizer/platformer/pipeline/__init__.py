"""Our collision pipeline, which runs a scene one tick at a time. Start at `tick`."""
