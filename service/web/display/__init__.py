"""What a page works out in order to show it: the map's layout, the news, posts and the game's terms."""
