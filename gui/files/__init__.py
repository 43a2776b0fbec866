"""The File menu: tables, workspaces, and recovery after a crash."""
