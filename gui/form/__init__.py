"""The sidebar: a widget for each field of a Settings class."""
