"""A run is a source of ticks, with their faults. A scene is one, and so is a trace."""
