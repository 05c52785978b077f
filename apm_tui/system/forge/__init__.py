"""Gitea, Forgejo and GitHub: the setting, the token and the client."""
