TABLES: dict[str, str] = {}
