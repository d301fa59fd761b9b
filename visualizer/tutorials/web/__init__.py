"""Figures and lessons as web pages, which play drawings that were recorded here."""
