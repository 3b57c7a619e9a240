"""What each old edition did differently from the next. A released edition's behaviour never changes."""
