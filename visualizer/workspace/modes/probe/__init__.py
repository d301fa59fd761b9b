"""Probe mode: one point, its normal, and the steps that found it."""
