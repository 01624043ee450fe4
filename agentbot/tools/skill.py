from importlib.resources import files
from typing import Annotated, Literal

from agentbot.cards import Card, escape
from agentbot.toolbox import Context, tool
from agentbot.tools.arguments import Lower


@tool()
def skill(
    ctx: Context, name: Annotated[Literal["shelves", "people", "members", "schedules", "documents"], Lower]
) -> Card:
    """Load tools. shelves: damage, goods taken home, counts, repack, supplier returns, product edits. people: khata
    details, merge. documents: GST pack, statement, logo, export."""
    playbook = files("agentbot").joinpath(f"skills/{name}.md").read_text(encoding="utf-8")
    return Card(escape(f"{name}\n{playbook}"), for_model=True)
