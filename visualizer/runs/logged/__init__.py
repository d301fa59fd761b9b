"""A game's log as a run: its lines, what each box in it is, and the referee's word on them."""
