from tests.support.gitea import gitea
from tests.support.github import github

__all__ = ["gitea", "github"]
