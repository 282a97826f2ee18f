"""Historical spelling: from old or irregular words to modern or regular ones."""
