"""Each mode, with what it shows and what the user can do in it. `registry` lists them."""
