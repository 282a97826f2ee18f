"""The workbench's server: routes and guards. What they do is in `kalamos.workbench`."""
