"""Ways of moving one body past the solids. `registry` lists them."""
