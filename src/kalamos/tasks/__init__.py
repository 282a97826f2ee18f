"""The tasks: for each, its features, engines and metrics."""
