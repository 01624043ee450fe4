from agentbot.admin import conversations, counter, documents, importing, lists, standing, undoing

__all__ = ["conversations", "counter", "documents", "importing", "lists", "standing", "undoing"]
