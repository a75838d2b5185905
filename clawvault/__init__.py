"""ClawVault: memory for AI agents, kept as a folder of typed markdown.

The public API is what `__all__` lists here, and `clawvault.brain`. Every other module is private.
"""

# Names load on first use, and even `typing` is left out: the per-prompt client starts through this file.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from clawvault.vault import Vault as Vault

__version__ = "4.0.0"

_EXPORTS = {
    "errors": ["Conflict", "InvalidInput", "LimitExceeded", "NotFound", "Unavailable", "VaultError"],
    "model": ["Note"],
    "vault": ["Vault"],
}
__all__ = [name for names in _EXPORTS.values() for name in names]


def __getattr__(name: str) -> object:
    from importlib import import_module

    for module, names in _EXPORTS.items():
        if name in names:
            return getattr(import_module(f"clawvault.{module}"), name)
    raise AttributeError(f"module 'clawvault' has no attribute {name!r}")
