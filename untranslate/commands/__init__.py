"""One module for each subcommand: its options, and the call into the library."""
