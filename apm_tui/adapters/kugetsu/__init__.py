"""kugetsu: a PM agent whose state is the issues and labels of a forge."""
