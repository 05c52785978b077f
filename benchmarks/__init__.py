"""Speed, soak and fuzz runs. They measure; they are not tests."""
