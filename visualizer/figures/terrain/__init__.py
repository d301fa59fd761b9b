"""Masks, probes, balls, walkers and audits, as shapes and words."""
