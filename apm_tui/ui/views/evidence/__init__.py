"""The evidence beside a message, a Task or a Stage."""
