"""The side panels: one module for each mode, and the parts they share."""
