"""What a scene and a world are: tiles, bodies, rules, and the facts that a tick records."""
