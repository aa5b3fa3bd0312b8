"""Pictures and the interactive page. The only import of matplotlib and plotly."""
