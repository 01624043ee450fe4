from importlib.resources import files
from typing import Annotated, Literal

from agentbot.cards import Card, escape
from agentbot.toolbox import Context, tool
from agentbot.tools.arguments import Lower


@tool()
def skill(ctx: Context, name: Annotated[Literal["customers", "members"], Lower]) -> Card:
    """Load more tools. customers: open, edit or merge khatas (phone, GSTIN, limit). members: staff, invites,
    admin sign-in."""
    playbook = files("agentbot").joinpath(f"skills/{name}.md").read_text(encoding="utf-8")
    return Card(escape(f"{name}\n{playbook}"), for_model=True)
