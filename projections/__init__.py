"""Read models, each a fold over entries or a view of a state, and their wording as text."""
