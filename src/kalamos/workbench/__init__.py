"""What the workbench does, apart from HTTP: views of a text, edits, comparison and retraining."""
