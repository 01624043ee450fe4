from importlib.resources import files
from typing import Annotated, Literal

from agentbot.cards import Card, escape
from agentbot.toolbox import Context, tool
from agentbot.tools.arguments import Lower


@tool()
def skill(ctx: Context, name: Annotated[Literal["shelves", "people", "members"], Lower]) -> Card:
    """Load tools. shelves: damaged, expired or taken-home goods, counts, repacking, supplier returns, product edits.
    people: new khata, its details, merge. members: staff, admin."""
    playbook = files("agentbot").joinpath(f"skills/{name}.md").read_text(encoding="utf-8")
    return Card(escape(f"{name}\n{playbook}"), for_model=True)
