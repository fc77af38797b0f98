"""What the page can ask for. Each job reads a form, calls the library and yields its replies."""
