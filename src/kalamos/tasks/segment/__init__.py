"""Word segmentation: the methods and metrics of Homburg and Chiarcos (2016)."""
