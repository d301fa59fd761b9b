"""The six steps of a tick, one module each. `tick` calls them in the order of SuperTux's wiki."""
