"""What the shared keys do, each as a short conversation with the user."""
