"""A local Slack for the real SDK to talk to, which refuses what Slack refuses."""

from .posts import Post
from .server import FakeSlack

__all__ = ["FakeSlack", "Post"]
