"""Surface normal estimators, and the steps they record."""
