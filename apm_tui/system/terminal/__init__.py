"""The terminals that agents run in, and the programs in their panes."""
