from agentbot.models.inbox import Call, Chat, Lease, Step, Update
from agentbot.models.memory import Note, Question
from agentbot.models.outbox import Reply

__all__ = ["Call", "Chat", "Lease", "Note", "Question", "Reply", "Step", "Update"]
