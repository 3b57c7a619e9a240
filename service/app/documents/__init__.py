"""Reading JSON, YAML and TOML."""
