"""What an encounter consists of, and how facts change it. Nothing here refuses or runs a rule."""
