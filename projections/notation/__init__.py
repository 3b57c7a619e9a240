"""Actions as a line that a person would type: `move enemy front; attack oni; end`. See docs/notation.md."""
