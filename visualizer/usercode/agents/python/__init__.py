"""The agents for Python. They use only the standard library, and run on 3.10 and later."""
