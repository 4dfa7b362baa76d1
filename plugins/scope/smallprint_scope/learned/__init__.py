"""The trained selector of the main content."""

from smallprint_scope.learned._selector import LearnedScope

__all__ = ["LearnedScope"]
