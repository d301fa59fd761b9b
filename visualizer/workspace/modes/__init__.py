"""One folder for each mode, with its settings and its actions; `registry` lists them."""
