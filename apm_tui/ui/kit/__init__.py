"""What every view is drawn with: rows, pages and panes."""
