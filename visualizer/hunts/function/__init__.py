"""The hunt of one move function or rule set, which tries single moves near solids."""
