"""The tasks by name. What follows a colon is the part of the data that the task is run on."""

from evaluation.data import WORKSPACES
from evaluation.task import Task
from evaluation.tasks.answer import Answer
from evaluation.tasks.chats import Chats
from evaluation.tasks.digest import Digest
from evaluation.tasks.impressions import Impressions
from evaluation.tasks.judge import Judge
from evaluation.tasks.requests import Requests
from evaluation.tasks.saliency import Saliency
from evaluation.tasks.slack import Slack
from evaluation.tasks.survey import Survey
from evaluation.tasks.threads import Threads
from evaluation.tasks.topics import Topics
from evaluation.tasks.why import Why

TASKS: dict[str, type[Task]] = {
    **{f"slack:{workspace}": Slack for workspace in WORKSPACES},
    **{f"judge:{part}": Judge for part in (*WORKSPACES, "answer")},
    "answer": Answer,
    "requests": Requests,
    "impressions": Impressions,
    "survey": Survey,
    "why": Why,
    "chats:documents": Chats,
    "chats:threads": Chats,
    "digest": Digest,
    **{f"weeks:{workspace}": Digest for workspace in WORKSPACES},
    "topics:chats": Topics,
    "topics:threads": Topics,
    **{f"threads:{workspace}": Threads for workspace in WORKSPACES},
    "saliency": Saliency,
}
