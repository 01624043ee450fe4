from agentbot.models.inbox import Call, Chat, Lease, Step, Update, Upload
from agentbot.models.memory import InHand, Note, Question
from agentbot.models.outbox import Reply
from agentbot.models.pulses import Pulse
from agentbot.models.schedules import Schedule, Subscription

__all__ = [
    "Call",
    "Chat",
    "InHand",
    "Lease",
    "Note",
    "Pulse",
    "Question",
    "Reply",
    "Schedule",
    "Step",
    "Subscription",
    "Update",
    "Upload",
]
