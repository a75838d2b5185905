"""End a session without a handoff."""

from clawvault.cli import output
from clawvault.cli.options import AgentOption, VaultOption, example, new_app, open_vault
from clawvault.cli.session_options import SessionOption

app = new_app()


@app.command(epilog=example("vault clean-exit"))
def clean_exit(session: SessionOption = None, agent: AgentOption = None, vault: VaultOption = None) -> None:
    """End a session without a handoff."""
    open_vault(vault, agent).sessions.clean_exit(session=session)
    output.say("Session closed.")
