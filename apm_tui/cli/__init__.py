"""The command line. Only the dashboard and the demo load Textual."""
