"""Files that ship with the app: built-in data, fonts and icons."""

from pathlib import Path

FOLDER = Path(__file__).parent
