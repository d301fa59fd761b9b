"""The one mode that shows a run. The Scene tab adds editing to it, and the Trace tab a chart."""
