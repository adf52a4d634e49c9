"""The sources that hold their numbers exactly. Each module turns one kind into a `Table`."""
