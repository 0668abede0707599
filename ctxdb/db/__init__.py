"""Connections, the embedded server, the stored tables and the SQL files."""
