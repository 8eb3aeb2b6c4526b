"""One module of golden vectors for each family of ops."""
