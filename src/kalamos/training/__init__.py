"""All fitting of models. Only this package needs the `train` extra."""
