"""Jobs: the worker, and the routes that follow its work."""
