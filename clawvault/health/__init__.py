"""How the vault is doing: `doctor`, `status` and `stats`."""
