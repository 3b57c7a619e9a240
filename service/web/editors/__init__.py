"""The forms of the game's own things: sheets, cues, maps, rulings and plans, and what their menus offer."""
