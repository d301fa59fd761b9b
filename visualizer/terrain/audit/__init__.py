"""Judging estimators over a whole mask: the reference, trouble spots and tuning."""
