"""What the pytest and unittest plugins share."""
